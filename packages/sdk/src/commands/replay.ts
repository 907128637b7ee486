import { Runner, recordedCode } from "@decguard/backends/internal";
import { DecGuardError } from "@decguard/contracts";
import { optionName, quote } from "@decguard/contracts/internal";
import { replayPairs } from "@decguard/fuzz/internal";
import {
  beyondReplay,
  contractInfo,
  holdsPersonalData,
  judgeReplay,
  provenanceOf,
  requireSameDecision,
} from "@decguard/judge/internal";
import type { ReplayReport, TestReport } from "@decguard/reports";
import type { ContractSource } from "../contract/define-contract.js";
import { filesOf } from "../contract/read-contract.js";
import { checkOutputs, save, stamp } from "../files/output.js";
import { nameOf, openRun, recordedContract } from "../files/stored.js";
import { type ModelOptions, openModel } from "../model/open-model.js";
import { CODE_OPTIONS, namesCode } from "../model/own-code.js";
import { anyValue, checkOptions, type OptionSchema, usageError } from "../option-schema.js";
import { DOCUMENT_OPTIONS, type DocumentOptions } from "../options.js";
import { ProgressMeter } from "../progress.js";

export interface ReplayOptions extends DocumentOptions, ModelOptions {
  /** The pairs to send again. Default every one that failed or had no answer. */
  ids?: readonly string[];
  /** Where the backend is declared. Default the contract that the report recorded, as is the backend's name. */
  contract?: ContractSource;
}

const REPLAY_OPTIONS: OptionSchema<ReplayOptions> = {
  ids: anyValue,
  contract: anyValue,
  backend: anyValue,
  ...CODE_OPTIONS,
  ...DOCUMENT_OPTIONS,
};

/** `decguard replay`. The status is `fail` if any failure reproduces. */
export async function runReplay(source: string | TestReport, options: ReplayOptions = {}): Promise<ReplayReport> {
  checkOptions(options, REPLAY_OPTIONS);
  const run = await openRun(source, options);
  const { report } = run;
  if (!report.properties)
    throw new DecGuardError(
      "report",
      `${nameOf(source)} has no pairs; make it with ${optionName('mode: "all"', "decguard fuzz or test --all")}`,
    );
  const contract = options.contract ?? recordedContract(report);
  const { loaded, backend } = await openModel(contract, { ...options, ...modelToReplay(report, options) });

  const { baseDir } = loaded;
  // The failures of a report that another contract has judged are failures under that contract's selection.
  const { threshold, calibration } = report.contract;
  const keepsSelection = options.contract === undefined && report.contract.judged_by !== undefined;
  const decision = keepsSelection ? { ...loaded.decision, threshold, calibration } : loaded.decision;
  const { signal, onNotice, ids } = options;
  const meter = new ProgressMeter(options);
  const { evaluation, properties } = loaded.contract;
  const runner = new Runner(backend, { decision, evaluation, signal, onNotice, askOnce: true, onAnswer: meter.step });
  try {
    requireSameDecision(decision, report.contract, "the contract and the report");
    await checkOutputs(options, [source, ...filesOf(loaded)]);
    meter.begin("replay", null);
    const outcomes = await replayPairs(report.properties, {
      decision,
      cases: report.results,
      asker: runner,
      capabilities: runner.capabilities,
      properties,
      evaluation,
      baseDir,
      signal,
      ids,
    });
    const asked = runner.describe();
    await runner.finish();
    // Whoever names pairs asks about those alone.
    const untried = ids?.length ? [] : beyondReplay(report);
    const replayed = judgeReplay({
      replay_version: "1",
      ...stamp(options),
      source: provenanceOf(run),
      contract: contractInfo({ ...loaded, decision }),
      backend: asked,
      outcomes,
      ...(untried.length > 0 && { not_replayed: untried }),
      personal_data: holdsPersonalData(report),
    });
    return await save(replayed, options);
  } finally {
    await runner.close();
  }
}

/** A report may name a backend of the contract. It cannot name code: that runs only when the caller names it again. */
function modelToReplay({ backend, origin }: TestReport, options: ModelOptions): ModelOptions {
  if (options.backend !== undefined) return {};
  const code = recordedCode(backend);
  // Code that the contract has a name for keeps that name, and so its calibration.
  if (namesCode(options)) return code && origin?.backend ? { backend: backend.name } : {};
  if (!code) return { backend: backend.name };
  const why = `the report was made with the ${code.kind} ${quote(code.value)}, and nothing is run because a report says so`;
  throw usageError(`${why}; give ${optionName(code.kind)} again`);
}
