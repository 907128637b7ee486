import type { DecisionResult } from "@decguard/backends";
import { answerOf, type ModelAnswer, reselect, reselectIn } from "@decguard/backends/internal";
import { itemAt, type Path, type Properties, type Selection, valueFor } from "@decguard/contracts/internal";
import { type BothAnswered, isAnswered, reducedOf, setReduced } from "../answers.js";
import type { PropertiesBlock, PropertySummary } from "../schema/block.js";
import type { Pair, Reduced } from "../schema/pair.js";
import { type AnsweredCase, type Context, rulesOf } from "../setup.js";
import { checkConsistency, inconsistent } from "./consistency.js";
import type { Rule } from "./rule.js";
import { noiseOf, summarise } from "./summary.js";
import { keepsAnswer, verdictOf, verdictsOf } from "./verdict.js";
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
    const judged = judgePairs(rule, own, cases);
    pairs.push(judged);
    if (rule.settings.enabled && !block.not_applicable.some(isOwn)) {
      summaries.push(summarise(rule, judged, block.skipped.filter(isOwn).length, cases));
    }
  }
  const { noise_partial: _, ...evidence } = block;
  return { ...evidence, summaries, ...noiseOf(block.probes, cases, labels), pairs: pairs.flat() };
}

function judgePairs(rule: Rule, pairs: readonly Pair[], cases: ReadonlyMap<string, AnsweredCase>): Pair[] {
  const evidence = pairs.map((pair) => ({
    caseId: pair.case_id,
    steps: pair.steps,
    original: answerOf(valueFor(cases, pair.case_id)),
    changed: answerOf(pair),
    repeats: pair.repeats,
  }));
  const verdicts = verdictsOf(rule, evidence, pairs.filter(isAnswered).length);
  return pairs.map((pair, index) => {
    const judged = { ...pair, ...itemAt(verdicts, index) };
    const { original } = itemAt(evidence, index);
    const reduced = reducedOf(pair);
    if (reduced && original) setReduced(judged, judgeReduced(rule, reduced, original));
    return judged;
  });
}

/** It stands for the full pair only while its original gets the full one's answer. */
export function judgeReduced(rule: Rule, reduced: Reduced, full: ModelAnswer): Reduced {
  const original = "result" in reduced ? reduced.original_result : reduced.original_answer;
  const verdict = verdictOf(rule, { steps: reduced.steps, original, changed: answerOf(reduced) });
  return { ...reduced, ...verdict, failed: verdict.failed && keepsAnswer(rule, full, original) };
}

type Placed = [answer: ModelAnswer, path: Path];

const REPEAT_LISTS = ["original", "changed", "original_answers", "changed_answers"] as const;

/** Every answer in the block, with its path there. One answer may stand in several places. */
export function* answersIn(block: PropertiesBlock): Iterable<Placed> {
  for (const [index, probe] of block.probes.entries()) yield* answersAt(["probes", index], probe);
  for (const [index, pair] of block.pairs.entries()) {
    const { repeats, reduced, reduced_partial } = pair;
    yield* answersAt(["pairs", index], pair);
    for (const list of REPEAT_LISTS) {
      for (const [nth, again] of repeats?.[list]?.entries() ?? []) {
        yield [again, ["pairs", index, "repeats", list, nth]];
      }
    }
    if (reduced) yield* answersAt(["pairs", index, "reduced"], reduced);
    if (reduced_partial) yield* answersAt(["pairs", index, "reduced_partial"], reduced_partial);
  }
}

const ANSWER_FIELDS = ["original_result", "original_answer", "result", "answer"] as const;

function* answersAt(path: Path, holder: BothAnswered): Iterable<Placed> {
  for (const field of ANSWER_FIELDS) {
    const answer = holder[field];
    if (answer) yield [answer, [...path, field]];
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
