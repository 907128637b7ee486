import type { Capabilities } from "@decguard/backends";
import { type Asker, answerOf } from "@decguard/backends/internal";
import { DecGuardError, type Input } from "@decguard/contracts";
import {
  canonicalJson,
  didYouMean,
  formatPath,
  limitsBeyond,
  mapConcurrently,
  quote,
  thresholdsBeyond,
} from "@decguard/contracts/internal";
import { asOriginal, isAnswered, reducedOf } from "./answers.js";
import { failingPairs } from "./failures.js";
import { inconsistent } from "./judge/consistency.js";
import type { Rule } from "./judge/rule.js";
import { verdictOf } from "./judge/verdict.js";
import { repeatsOf, storedRepeats } from "./noise.js";
import { openSource, paraphraserSchemas } from "./paraphrasers/registry.js";
import { changesOf, type Paraphrases, pairId } from "./plan.js";
import type { PropertiesBlock } from "./schema/block.js";
import type { Pair } from "./schema/pair.js";
import type { ReplayAttempt, ReplayOutcome } from "./schema/replay.js";
import { type AnsweredCase, type Context, rulesOf, whyNotApplicable } from "./setup.js";
import { applySteps } from "./steps.js";

export interface Replay extends Context {
  asker: Asker;
  capabilities: Capabilities;
  /** Where a `file` paraphraser's path starts. */
  baseDir: string;
  /** Default every failing pair, the worst first. */
  ids?: readonly string[] | undefined;
}

/** Pairs in progress. It is the most calls that a runner may have in flight. */
const LANES = 256;

/** Asks both sides of stored pairs again, and judges them by the block's limits. The block must have been judged. */
export async function replayPairs(block: PropertiesBlock, replay: Replay): Promise<ReplayOutcome[]> {
  const rules = rulesOf(block.config, block.fuzz, replay.decision);
  const cases = new Map(replay.cases.map((original) => [original.case_id, original]));
  const chosen = choose(block, replay.ids).map((pair) => {
    const rule = rules.get(pair.property);
    const original = cases.get(pair.case_id);
    if (!rule || !original) throw inconsistent("pairs", `${quote(pair.id)} has no property or no case`);
    const blind = whyNotApplicable(pair.property, replay.capabilities);
    if (blind) throw new DecGuardError("backend", `cannot replay ${quote(pair.id)}: ${blind}`);
    const [beyond] = [
      ...thresholdsBeyond(replay.decision, null, replay.capabilities, "the backend"),
      ...limitsBeyond(rule.settings, replay.capabilities, "the backend"),
    ];
    if (beyond) {
      throw new DecGuardError(
        "backend",
        `cannot replay ${quote(pair.id)}: ${formatPath(beyond.path)} ${beyond.message}`,
      );
    }
    return { pair, rule, original };
  });
  const paraphrases = await freeParaphrases(block, replay.baseDir);

  return mapConcurrently(chosen, LANES, async ({ pair, rule, original }) => {
    const { id, property, case_id } = pair;
    const again = (input: Input, example: Sent) => askAgain(block, replay.asker, rule, case_id, input, example);
    const full = await again(original.input, pair);
    const smallest = reducedOf(pair);
    const reduced = smallest && (await again(smallest.original_input, smallest));
    const error = full.error ?? reduced?.error;
    return {
      id,
      property,
      case_id,
      reproduced: full.failed || reduced?.failed === true,
      regenerated: regenerates(pair, rule, block.seed, original, paraphrases),
      ...(error && { error }),
      full,
      ...(reduced && { reduced }),
    };
  });
}

function choose(block: PropertiesBlock, ids: readonly string[] = []): Pair[] {
  if (ids.length === 0) return failingPairs(block);
  const pairs = new Map(block.pairs.map((pair) => [pair.id, pair]));
  return [...new Set(ids)].map((id) => {
    const pair = pairs.get(id);
    if (pair && isAnswered(pair) && block.config[pair.property]?.enabled) return pair;
    if (pair)
      throw new DecGuardError("usage", `the pair ${quote(id)} was not judged, so there is nothing to reproduce`);
    const failing = failingPairs(block).map((failure) => failure.id);
    throw new DecGuardError("usage", `the report has no pair ${quote(id)}${didYouMean(id, failing)}`);
  });
}

type Sent = Pick<Pair, "steps" | "input" | "labels">;

async function askAgain(
  { fuzz, summaries }: PropertiesBlock,
  asker: Asker,
  rule: Rule,
  caseId: string,
  original_input: Input,
  { steps, input, labels }: Sent,
): Promise<ReplayAttempt> {
  const before = { caseId, input: original_input };
  const after = { caseId, ...applySteps(original_input, steps, rule), input };
  const [original, changed] = await Promise.all([asker.ask(before), asker.ask(after)]);
  const evidence = { steps, original: answerOf(original), changed: answerOf(changed) };
  const error = original.error ?? changed.error;
  const attempt = {
    original_input,
    input,
    labels,
    ...asOriginal(original),
    ...(changed.result && { result: changed.result }),
    ...(changed.answer && { answer: changed.answer }),
    ...(error && { error }),
    ...verdictOf(rule, evidence),
  };
  if (!attempt.failed || fuzz.confirm_repeats === 0) return attempt;

  const repeats = storedRepeats(
    await asker.askAll(repeatsOf(before, "original", fuzz.confirm_repeats)),
    await asker.askAll(repeatsOf(after, "changed", fuzz.confirm_repeats)),
  );
  const pairs = summaries.find(({ property }) => property === rule.property)?.evaluated;
  return { ...attempt, repeats, ...verdictOf(rule, { ...evidence, repeats }, pairs) };
}

/** Undefined when paraphrases would cost a call, or their file is not here. A report never makes a plugin load. */
async function freeParaphrases({ config }: PropertiesBlock, baseDir: string): Promise<Paraphrases | undefined> {
  const { paraphrase } = config;
  if (!paraphrase || !paraphraserSchemas.has(paraphrase.source.provider)) return undefined;
  const source = await openSource(paraphrase.source, baseDir).catch(() => undefined);
  return source?.free ? source.paraphrases(paraphrase.samples) : undefined;
}

function regenerates(pair: Pair, rule: Rule, seed: number, original: AnsweredCase, paraphrases?: Paraphrases) {
  if (pair.property === "paraphrase" && !paraphrases) return null;
  const changes = changesOf(rule, seed, original, paraphrases);
  if (typeof changes === "string") return false;
  const change = changes.find((_, sample) => pairId(pair.property, pair.case_id, sample) === pair.id);
  return canonicalJson(change?.steps) === canonicalJson(pair.steps);
}
