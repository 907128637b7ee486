import type { Check, CheckContext } from "@decguard/audit";
import { type Finding, prepareGoldenAudit, runAudit } from "@decguard/audit/internal";
import {
  type AuditSettings,
  type Case,
  datasetOptions,
  itemAt,
  type LoadedContract,
} from "@decguard/contracts/internal";
import { type CaseResult, caseScorer, scoringOfRun } from "@decguard/reports/internal";
import type { DocumentOptions } from "./options.js";

export type GoldenAudit = (results: readonly CaseResult[], decide?: CheckContext["decide"]) => Promise<Finding[]>;

/** Checks the audit's settings and files now, before any paid call, and returns the audit to run on the answers. */
export async function prepareAudit(
  { contract, decision, baseDir }: LoadedContract,
  settings: AuditSettings,
  cases: readonly Case[],
  { checks, signal, onNotice }: DocumentOptions & { checks?: readonly Check[] },
): Promise<GoldenAudit> {
  const { columns } = datasetOptions(contract);
  const contextOf = await prepareGoldenAudit({ decision, cases, settings, baseDir, columns });
  const options = { baseDir, checks, signal, onNotice, timeoutMs: contract.evaluation.timeout_s * 1000 };
  return async (results, decide) => {
    const answers = results.map(({ result }) => result?.probabilities ?? null);
    const score = caseScorer(decision.labels, contract.policy ?? null);
    const run = {
      scoring: scoringOfRun(decision, contract.evaluation),
      confidenceLevel: contract.evaluation.confidence_level,
      rowAt: (position: number) => score(itemAt(results, position)),
    };
    return [...(await runAudit(contextOf(answers, decide), settings, { ...options, run })).findings];
  };
}

/** Audits answers that are on record. No model is at hand. */
export async function auditStored(
  loaded: LoadedContract,
  settings: AuditSettings,
  results: readonly CaseResult[],
  options: DocumentOptions,
): Promise<Finding[]> {
  const cases = results.map(({ case_id, input, expected, metadata }) => ({ id: case_id, input, expected, metadata }));
  return (await prepareAudit(loaded, settings, cases, options))(results);
}
