import type { DecisionResult } from "@decguard/backends";
import { reselect, reselectIn } from "@decguard/backends/internal";
import type { Properties, Selection } from "@decguard/contracts/internal";
import type { PropertiesBlock, PropertySummary } from "../schema/block.js";
import type { Pair, Reduced } from "../schema/pair.js";
import { type Context, rulesOf } from "../setup.js";
import { checkConsistency, inconsistent } from "./consistency.js";
import type { Rule } from "./rule.js";
import { noiseOf, summarise } from "./summary.js";
import { keepsAnswer, verdictOf } from "./verdict.js";
import { withLimits } from "./with-limits.js";

/**
 * The block with everything derived afresh from its evidence, under its own limits or those of `properties`. It reads
 * no derived field and changes no argument. Throws a `DecGuardError` when the evidence contradicts itself.
 */
export function judgeProperties(stored: PropertiesBlock, context: Context, properties?: Properties): PropertiesBlock {
  const { labels } = context.decision;
  const block = properties ? withLimits(stored, properties) : stored;
  const rules = rulesOf(block.config, block.fuzz, context.decision);
  const cases = new Map(context.cases.map((original) => [original.case_id, original]));
  if (block.seed !== block.fuzz.seed)
    throw inconsistent("seed", `is ${block.seed}, but fuzz.seed is ${block.fuzz.seed}`);
  checkConsistency(block, rules, cases);

  const pairs: Pair[][] = [];
  const summaries: PropertySummary[] = [];
  for (const rule of rules.values()) {
    const isOwn = ({ property }: Pick<Pair, "property">) => property === rule.property;
    const own = block.pairs.filter(isOwn);
    const evaluated = own.filter(({ result }) => result).length;
    const judged = own.map((pair) => judgePair(rule, pair, cases.get(pair.case_id)?.result, evaluated));
    pairs.push(judged);
    if (rule.settings.enabled && !block.not_applicable.some(isOwn)) {
      summaries.push(summarise(rule, judged, block.skipped.filter(isOwn).length, cases));
    }
  }
  return { ...block, summaries, noise: noiseOf(block.probes, cases, labels), pairs: pairs.flat() };
}

function judgePair(rule: Rule, pair: Pair, original: DecisionResult | undefined, evaluated: number): Pair {
  const { steps, result: changed, repeats, reduced } = pair;
  const judged = { ...pair, ...verdictOf(rule, { steps, original, changed, repeats }, evaluated) };
  if (reduced && original) judged.reduced = judgeReduced(rule, reduced, original);
  return judged;
}

/** It stands for the full pair only while its original gets the full one's answer. */
export function judgeReduced(rule: Rule, reduced: Reduced, full: DecisionResult): Reduced {
  const { steps, original_result: original, result: changed } = reduced;
  const verdict = verdictOf(rule, { steps, original, changed });
  return { ...reduced, ...verdict, failed: verdict.failed && keepsAnswer(rule, full, original) };
}

/** Every result in the block, with its path there. One answer may stand in several places. */
export function* resultsIn(block: PropertiesBlock): Iterable<[result: DecisionResult, path: (string | number)[]]> {
  for (const [index, { result }] of block.probes.entries()) if (result) yield [result, ["probes", index, "result"]];
  for (const [index, { result, repeats, reduced }] of block.pairs.entries()) {
    if (result) yield [result, ["pairs", index, "result"]];
    for (const side of repeats ? (["original", "changed"] as const) : []) {
      for (const [nth, again] of repeats?.[side].entries() ?? []) yield [again, ["pairs", index, "repeats", side, nth]];
    }
    if (!reduced) continue;
    yield [reduced.original_result, ["pairs", index, "reduced", "original_result"]];
    yield [reduced.result, ["pairs", index, "reduced", "result"]];
  }
}

/** The block with every result in it selected afresh. Its verdicts are out of date until it is judged again. */
export function reselectBlock(block: PropertiesBlock, selection: Selection): PropertiesBlock {
  const again = (result: DecisionResult) => reselect(result, selection);
  function reselectPair(pair: Pair): Pair {
    const { repeats, reduced } = pair;
    return {
      ...reselectIn(pair, selection),
      ...(repeats && {
        repeats: { ...repeats, original: repeats.original.map(again), changed: repeats.changed.map(again) },
      }),
      ...(reduced && {
        reduced: { ...reduced, original_result: again(reduced.original_result), result: again(reduced.result) },
      }),
    };
  }
  const probes = block.probes.map((probe) => reselectIn(probe, selection));
  return { ...block, probes, pairs: block.pairs.map(reselectPair) };
}
