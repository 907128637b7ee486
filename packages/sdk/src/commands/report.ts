import { canonicalJson, type LoadedContract, optionName } from "@decguard/contracts/internal";
import type { Document, TestReport } from "@decguard/reports";
import {
  diffUnder,
  judgeDiff,
  judgeProduction,
  judgeTest,
  productionUnder,
  testUnder,
  withFailOnWarn,
} from "@decguard/reports/internal";
import { filesOf, readContract } from "../contract.js";
import type { ContractSource } from "../define-contract.js";
import { auditStored } from "../golden-audit.js";
import { anyValue, checkOptions, type OptionSchema } from "../option-schema.js";
import { DOCUMENT_OPTIONS, type DocumentOptions } from "../options.js";
import { checkOutputs, save, stamp } from "../output.js";
import { nameOf, openDocument, wrongKind } from "../stored.js";

export interface ReportOptions extends DocumentOptions {
  /** Judges the stored evidence by this contract's gates, with no model call. Default the gates that it recorded. */
  contract?: ContractSource;
}

const REPORT_OPTIONS: OptionSchema<ReportOptions> = {
  contract: anyValue,
  ...DOCUMENT_OPTIONS,
};

/** `decguard report`: reads any stored document, and rejects unless it agrees with its own evidence. */
export async function loadReport(source: string | Document, options: ReportOptions = {}): Promise<Document> {
  checkOptions(options, REPORT_OPTIONS);
  const loaded = options.contract === undefined ? undefined : await readContract(options.contract, options);
  await checkOutputs(options, [source, ...(loaded ? filesOf(loaded) : [])]);
  const stored = await openDocument(source, options);
  const judged = loaded ? await rejudge(stored, loaded, nameOf(source), options) : stored;
  return save(
    withFailOnWarn(judged, options.failOnWarn ?? false),
    options,
    typeof source === "string" ? source : undefined,
  );
}

async function rejudge(
  stored: Document,
  loaded: LoadedContract,
  name: string,
  options: DocumentOptions,
): Promise<Document> {
  const { decguard_version } = stamp(options);
  if ("report_version" in stored) {
    return judgeTest({
      ...testUnder(stored, loaded),
      ...(await auditUnder(stored, loaded, options)),
      decguard_version,
    });
  }
  if ("check_version" in stored) return judgeProduction({ ...productionUnder(stored, loaded, name), decguard_version });
  if ("diff_version" in stored) return judgeDiff({ ...diffUnder(stored, loaded), decguard_version });
  throw wrongKind(name, stored, `a test report, a production report or a diff when ${optionName("contract")} is given`);
}

/**
 * A finding holds a verdict under the limits that it was made with, so under other limits the checks run again on the
 * stored answers. The findings of checks that cannot run again, such as those given in code, stand.
 */
async function auditUnder(
  { audit: before, findings, results }: TestReport,
  loaded: LoadedContract,
  options: DocumentOptions,
) {
  const { audit } = loaded.contract;
  const limits = (settings: typeof before) => canonicalJson({ ...settings, require: [] });
  if (!audit || !findings || limits(audit) === limits(before)) return { findings };
  const fresh = await auditStored(loaded, audit, results, options);
  const stands = (name: string) => !fresh.some(({ check }) => check === name) && audit.checks[name]?.enabled !== false;
  return { findings: [...fresh, ...findings.filter(({ check }) => stands(check))] };
}
