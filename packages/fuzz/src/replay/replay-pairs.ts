import type { Capabilities } from "@decguard/backends";
import { answerOf } from "@decguard/backends/internal";
import { DecGuardError, type Input } from "@decguard/contracts";
import {
  canonicalJson,
  didYouMean,
  formatPath,
  limitsBeyond,
  mapConcurrently,
  quote,
  thresholdsBeyond,
  valueFor,
} from "@decguard/contracts/internal";
import { reducedOf } from "../answers.js";
import { failingPairs } from "../failures.js";
import type { Rule } from "../judge/rule.js";
import { openSource, paraphraserSchemas } from "../paraphrasers/registry.js";
import { changesOf, type Paraphrases, pairId } from "../plan.js";
import type { PropertiesBlock } from "../schema/block.js";
import type { Pair } from "../schema/pair.js";
import type { ReplayOutcome } from "../schema/replay.js";
import { type AnsweredCase, type Context, rulesOf, whyNotApplicable } from "../setup.js";
import { askBothSides, type Sent, unasked, weighRepeats } from "./attempt.js";
import { type Paraphrasing, remakeParaphrases } from "./remake-paraphrases.js";

export interface Replay extends Context, Paraphrasing {
  capabilities: Capabilities;
  /** Default every failing pair, the worst first, and then every pair that had no answer. */
  ids?: readonly string[] | undefined;
}

/** Pairs in progress. It is the most calls that a runner may have in flight. */
const LANES = 256;

/** Asks both sides of stored pairs again, and judges them by the block's limits. The block must have been judged. */
export async function replayPairs(block: PropertiesBlock, replay: Replay): Promise<ReplayOutcome[]> {
  const rules = rulesOf(block.config, block.fuzz, replay.decision);
  const cases = new Map(replay.cases.map((original) => [original.case_id, original]));
  const chosen = choose(block, replay.ids).map((pair) => {
    const rule = valueFor(rules, pair.property);
    const original = valueFor(cases, pair.case_id);
    const obstacle = whyNotReplayable(rule, replay);
    if (obstacle) throw new DecGuardError("backend", `cannot replay ${quote(pair.id)}: ${obstacle}`);
    return { pair, rule, original };
  });
  const paraphrases = await freeParaphrases(block, replay.baseDir);
  const remade = await remakeParaphrases(chosen, block, replay);

  const asked = await mapConcurrently(chosen, LANES, async ({ pair, rule, original }) => {
    const attempt = (input: Input, example: Sent) =>
      askBothSides(replay.asker, rule, block.fuzz.confirm_repeats, original, input, example);
    const { example = pair, error } = remade.get(pair) ?? {};
    const full = error ? unasked(original.input, pair, error) : await attempt(original.input, example);
    const smallest = reducedOf(pair);
    return { pair, rule, original, full, reduced: smallest && (await attempt(smallest.original_input, smallest)) };
  });
  for (const { property, evaluated } of block.summaries) {
    const own = asked.filter(({ pair }) => pair.property === property);
    const rule = valueFor(rules, property);
    const tests = Math.max(evaluated, own.length);
    const fullExamples = own.map(({ full }) => full);
    const reducedExamples = own.flatMap(({ reduced }) => reduced ?? []);
    weighRepeats(rule, fullExamples, tests);
    weighRepeats(rule, reducedExamples, tests);
  }

  return asked.map(({ pair, rule, original, ...both }) => {
    const full = both.full.attempt;
    const reduced = both.reduced?.attempt;
    const error = full.error ?? reduced?.error;
    const { expected } = original;
    const reported = answerOf(original)?.selected;
    return {
      id: pair.id,
      property: pair.property,
      case_id: pair.case_id,
      ...(typeof expected === "string" && { expected }),
      ...(reported !== undefined && { reported }),
      reproduced: full.failed || reduced?.failed === true,
      regenerated: regenerates(pair, rule, block.seed, original, paraphrases),
      ...(error && { error }),
      full,
      ...(reduced && { reduced }),
    };
  });
}

/** The backend of a replay may see less, or say less, than the one that made the report. */
function whyNotReplayable(rule: Rule, { decision, capabilities }: Replay): string | undefined {
  const [beyond] = [
    ...thresholdsBeyond(decision, null, capabilities, "the backend"),
    ...limitsBeyond(rule.settings, capabilities, "the backend"),
  ];
  return whyNotApplicable(rule, capabilities) ?? (beyond && `${formatPath(beyond.path)} ${beyond.message}`);
}

function choose(block: PropertiesBlock, ids: readonly string[] = []): Pair[] {
  const isEnabled = ({ property }: Pair) => block.config[property]?.enabled;
  const wanting = [...failingPairs(block), ...block.pairs.filter((pair) => pair.error && isEnabled(pair))];
  if (ids.length === 0) return wanting;
  const pairs = new Map(block.pairs.map((pair) => [pair.id, pair]));
  return [...new Set(ids)].map((id) => {
    const pair = pairs.get(id);
    if (pair && isEnabled(pair)) return pair;
    if (pair)
      throw new DecGuardError("usage", `the pair ${quote(id)} was not judged, so there is nothing to reproduce`);
    const known = wanting.map((failure) => failure.id);
    throw new DecGuardError("usage", `the report has no pair ${quote(id)}${didYouMean(id, known)}`);
  });
}

/** Undefined when paraphrases would cost a call, or their file is not here. A report never makes a plugin load. */
async function freeParaphrases({ config }: PropertiesBlock, baseDir: string): Promise<Paraphrases | undefined> {
  const { paraphrase } = config;
  if (!paraphrase || !paraphraserSchemas.has(paraphrase.source.provider)) return undefined;
  const source = await openSource(paraphrase.source, baseDir).catch(() => undefined);
  return source?.free ? source.paraphrases(paraphrase.samples) : undefined;
}

function regenerates(pair: Pair, rule: Rule, seed: number, original: AnsweredCase, paraphrases?: Paraphrases) {
  if (pair.property === "paraphrase" && (!paraphrases || pair.steps.length === 0)) return null;
  const changes = changesOf(rule, seed, original, paraphrases);
  if (typeof changes === "string") return false;
  const change = changes.find((_, sample) => pairId(pair.property, pair.case_id, sample) === pair.id);
  return canonicalJson(change?.steps) === canonicalJson(pair.steps);
}
