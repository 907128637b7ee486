import type { Check } from "@decguard/audit";
import { type Finding, openSuite, planLive, prepareGoldenAudit } from "@decguard/audit/internal";
import type { Capabilities, DecisionResult } from "@decguard/backends";
import {
  type Answer,
  type Asker,
  answerOf,
  inOwnField,
  probabilitiesOf,
  type Question,
  recut,
} from "@decguard/backends/internal";
import type { Input } from "@decguard/contracts";
import {
  type AuditSettings,
  type Case,
  datasetLayout,
  datasetOptions,
  defaultAuditThreshold,
  isReversed,
  itemAt,
  type JudgedDecision,
  type LoadedContract,
  type Selection,
} from "@decguard/contracts/internal";
import { type CaseResult, caseScorer, scoringOfRun } from "@decguard/judge/internal";
import type { DocumentOptions } from "./options.js";

/** The model of a run that is under way. */
interface AtHand {
  asker: Asker;
  /** For other people's checks. Undefined if the model gives no distribution. */
  ask: ((input: Input) => Promise<DecisionResult>) | undefined;
}

export interface GoldenAudit {
  /** What the standard checks will ask the model. */
  questions: Question[];
  /** The checks that are other people's code, if the run has a model to offer them. */
  customChecks: string[];
  run(results: readonly CaseResult[], model?: AtHand): Promise<Finding[]>;
}

interface GoldenOptions extends DocumentOptions {
  checks?: readonly Check[];
  lacksModel?: boolean;
  /** Set when the run can put changed cases to its model. */
  live?: { capabilities: Capabilities; seed: number } | undefined;
}

/** Checks the audit's settings and files now, before any paid call, and returns the audit to run on the answers. */
export async function prepareAudit(
  { contract, decision, baseDir }: LoadedContract,
  settings: AuditSettings,
  cases: readonly Case[],
  { checks, signal, onNotice, lacksModel, live }: GoldenOptions,
): Promise<GoldenAudit> {
  const { columns } = datasetOptions(contract);
  const layout = datasetLayout(contract);
  const { labels, contextOf } = await prepareGoldenAudit({
    decision,
    cases,
    settings,
    baseDir,
    columns,
    layout,
    onNotice,
  });
  const options = { baseDir, checks, signal, onNotice, lacksModel, timeoutMs: contract.evaluation.timeout_s * 1000 };
  const selection = auditSelection(decision, settings, onNotice);
  // A shard and `validate` run no check, and so they load no plugin.
  const liveSuite = live && (await openSuite(settings, options));
  const plan =
    liveSuite &&
    planLive(contextOf(), liveSuite.standardSettings, {
      ...live,
      decision: { ...decision, ...selection },
      idOf: (row) => itemAt(cases, row).id,
      onlyInsisted: true,
    });

  async function findingsOf(given: readonly CaseResult[], model?: AtHand): Promise<Finding[]> {
    const ask = model?.ask;
    const results = given.map((row) => (row.result ? { ...row, result: recut(row.result, selection) } : row));
    const decide = ask && (async (input: Input) => asChecksSee(recut(await ask(input), selection)));
    const predicted = results.map((row) => answerOf(row)?.selected ?? null);
    const isPartial = results.some(({ answer }) => answer);
    const answers = isPartial ? undefined : results.map(({ result }) => (result ? probabilitiesOf(result) : null));
    const score = caseScorer(labels, contract.policy ?? null);
    const run = {
      scoring: scoringOfRun(decision, contract.evaluation),
      confidenceLevel: contract.evaluation.confidence_level,
      rowAt: (position: number) => score(itemAt(results, position)),
    };
    const found = model && (await plan?.ask(model.asker, (row) => endOf(itemAt(results, row))));
    const suite = liveSuite ?? (await openSuite(settings, options));
    const { findings } = await suite.run(contextOf(answers, decide, predicted), { run, live: found });
    return findings;
  }
  return { questions: plan?.questions ?? [], customChecks: liveSuite?.customNames ?? [], run: findingsOf };
}

/** How the call for a case ended. */
function endOf(row: CaseResult): Answer {
  const answer = answerOf(row);
  if (answer) return inOwnField(answer);
  if (!row.error) throw new RangeError(`case ${row.case_id} has neither an answer nor an error`);
  return { error: row.error };
}

/** A check knows one kind of probability: that which the decision is judged by. */
function asChecksSee(result: DecisionResult) {
  return { ...result, probabilities: probabilitiesOf(result) };
}

/** An audit sees the labels that the decision selects, unless it has a threshold of its own. */
function auditSelection(
  decision: JudgedDecision,
  { threshold, positive }: AuditSettings,
  onNotice: DocumentOptions["onNotice"],
): Selection {
  const { type, labels } = decision;
  if (threshold === defaultAuditThreshold(decision, positive)) return decision;
  if (threshold < 0 || threshold > 1) {
    onNotice?.(`audit.threshold is not used: ${threshold} cuts a table's score, and no probability`);
    return decision;
  }
  if (type === "noul" || (labels.length === 2 && positive !== undefined)) {
    return { labels: isReversed(decision, positive) ? labels.toReversed() : labels, threshold };
  }
  onNotice?.(`audit.threshold is not used: it takes a noul decision, or one of two labels with audit.positive`);
  return decision;
}

/** Audits answers that are on record. No model is at hand. */
export async function auditStored(
  loaded: LoadedContract,
  settings: AuditSettings,
  results: readonly CaseResult[],
  options: DocumentOptions,
): Promise<Finding[]> {
  const cases = results.map(({ case_id, input, expected, metadata }) => ({ id: case_id, input, expected, metadata }));
  // A run offers the model to its checks only if that gives distributions.
  const lacksModel = !results.some(({ answer }) => answer);
  return (await prepareAudit(loaded, settings, cases, { ...options, lacksModel })).run(results);
}
