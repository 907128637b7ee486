import { optionName } from "@decguard/contracts/internal";
import { judgeProduction, productionSettings } from "@decguard/judge/internal";
import { readRecords } from "@decguard/production/internal";
import type { ProductionReport } from "@decguard/reports";
import type { ContractSource } from "../contract/define-contract.js";
import { filesOf, readContract } from "../contract/read-contract.js";
import { BASELINE_OPTIONS, type BaselineOptions, baselineAsInput, readBaseline } from "../files/baseline.js";
import { checkOutputs, keepIfReplaced, save, stamp } from "../files/output.js";
import { anyValue, checkOptions, type OptionSchema, usageError } from "../option-schema.js";
import { recordProgress } from "../progress.js";

export interface CheckOptions extends BaselineOptions {
  /** The records: one or more files, folders, or `-` for `stdin`. Required. */
  dataset: string | readonly string[];
  /** A file of outcomes to join by id. Default none. */
  outcomes?: string;
  /** Keeps records from this date or timestamp on. By default there is no start. */
  since?: string;
  /** Keeps records from before this date or timestamp, which must be after `since`. By default there is no end. */
  until?: string;
  /** Gives tallies with no verdict, for `runMerge`. Default false. */
  partial?: boolean;
}

const CHECK_OPTIONS: OptionSchema<CheckOptions> = {
  dataset: anyValue,
  outcomes: anyValue,
  since: anyValue,
  until: anyValue,
  partial: anyValue,
  ...BASELINE_OPTIONS,
};

/** `decguard check`. It calls no model. */
export async function runCheck(source: ContractSource, options: CheckOptions): Promise<ProductionReport> {
  checkOptions(options, CHECK_OPTIONS);
  const { dataset = [], outcomes, since, until, workers, signal, partial = false } = options;
  const paths = [dataset].flat();
  if (paths.length === 0) throw usageError(`name the records with ${optionName("dataset")}`);
  if (partial && options.baseline)
    throw usageError(
      `a part has no drift; give ${optionName("baseline")} to ${optionName("runMerge", "decguard merge")}`,
    );
  const loaded = await readContract(source, options);
  await checkOutputs(options, [...filesOf(loaded), ...paths, outcomes, await baselineAsInput(options)]);

  const settings = productionSettings(loaded);
  const contract = { ...settings, decision: loaded.decision };
  const baseline = await readBaseline(contract, options);
  const evidence = await readRecords(paths, contract, {
    outcomes,
    since,
    until,
    workers,
    signal,
    stdin: paths.includes("-") || outcomes === "-" ? options.stdin?.() : undefined,
    onProgress: recordProgress(options),
  });
  // Only now is it known which files a folder held.
  await checkOutputs(
    options,
    evidence.dataset.files.map(({ path }) => path),
  );
  if (baseline?.kind === "test_report") await keepIfReplaced(options.baseline, options);
  return save(
    judgeProduction({ check_version: "1", ...stamp(options), partial, ...settings, ...evidence, baseline }),
    options,
  );
}
