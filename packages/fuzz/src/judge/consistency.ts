import { answerOf } from "@decguard/backends/internal";
import { DecGuardError, type Input } from "@decguard/contracts";
import { type PropertyName, quote } from "@decguard/contracts/internal";
import { isAnswered, reducedOf, repeatedAnswers } from "../answers.js";
import { sameInput } from "../fields.js";
import { pairId } from "../plan.js";
import type { PropertiesBlock } from "../schema/block.js";
import type { Pair } from "../schema/pair.js";
import type { AnsweredCase } from "../setup.js";
import { applySteps, stepOf } from "../steps.js";
import type { Rule } from "./rule.js";

export function inconsistent(where: string, why: string): DecGuardError {
  return new DecGuardError("report", `properties.${where}: ${why}`);
}

/** Throws unless each property that ran has, for each case, either pairs numbered from 0 or one skip. */
export function checkConsistency(
  block: PropertiesBlock,
  rules: ReadonlyMap<PropertyName, Rule>,
  cases: ReadonlyMap<string, AnsweredCase>,
): void {
  const without = new Set([...block.not_run, ...block.not_applicable.map(({ property }) => property)]);
  const ran = [...rules.values()].filter(({ property }) => !without.has(property));
  const ledgers = new Map(ran.map((rule) => [rule.property, { rule, pairsOf: new Map<string, number>() }]));

  function placeOf(list: string, index: number, { property, case_id }: Pick<Pair, "property" | "case_id">) {
    const ledger = ledgers.get(property);
    const original = cases.get(case_id);
    if (!ledger) throw inconsistent(`${list}[${index}]`, `${property} is not among the properties that were run`);
    if (!original) throw inconsistent(`${list}[${index}]`, `there is no case ${quote(case_id)}`);
    return { rule: ledger.rule, pairsOf: ledger.pairsOf, original };
  }

  block.pairs.forEach((pair, index) => {
    const { rule, pairsOf, original } = placeOf("pairs", index, pair);
    const sample = pairsOf.get(pair.case_id) ?? 0;
    pairsOf.set(pair.case_id, sample + 1);
    const id = pairId(pair.property, pair.case_id, sample);
    const fault =
      pair.id === id
        ? faultIn(pair, original, rule, block.fuzz.confirm_repeats)
        : `expected the id ${quote(id)}, got ${quote(pair.id)}; a pair is repeated or missing`;
    if (fault) throw inconsistent(`pairs[${index}]`, fault);
  });
  block.skipped.forEach((skip, index) => {
    const { pairsOf } = placeOf("skipped", index, skip);
    if (pairsOf.has(skip.case_id)) throw inconsistent(`skipped[${index}]`, `${quote(skip.case_id)} is listed already`);
    pairsOf.set(skip.case_id, 0);
  });
  for (const [property, { pairsOf }] of ledgers) {
    const missing = pairsOf.size < cases.size ? [...cases.keys()].find((id) => !pairsOf.has(id)) : undefined;
    if (missing !== undefined) throw inconsistent("pairs", `${property} has no pair and no skip for ${quote(missing)}`);
  }
  block.probes.forEach(({ case_id }, index) => {
    if (!isAnswered(cases.get(case_id) ?? {}))
      throw inconsistent(`probes[${index}]`, `${quote(case_id)} has no first answer`);
  });
}

function faultIn(pair: Pair, original: AnsweredCase, rule: Rule, times: number): string | undefined {
  const { error, repeats } = pair;
  const result = answerOf(pair);
  const reduced = reducedOf(pair);
  if (!result === !error) return "needs either a result or an error";
  if (result && !isAnswered(original)) return "has a result, but its case has none";
  if (result && result.case_id !== pair.case_id) return `its result is for the case ${quote(result.case_id)}`;
  if (!result && (repeats || reduced)) return "has no result, so it cannot have been repeated or shrunk";
  const isShort = (side: "original" | "changed") => repeats && repeatedAnswers(repeats, side).length !== times;
  if (!repeats?.error && (isShort("original") || isShort("changed"))) {
    return `needs ${times} repeats of each side`;
  }
  if (!follows(original.input, pair, rule)) return "its input and labels are not what its steps make of the case";
  if (reduced && !follows(reduced.original_input, reduced, rule)) {
    return "its reduced input and labels are not what their steps make of original_input";
  }
  return undefined;
}

function follows(from: Input, sent: Pick<Pair, "steps" | "input" | "labels">, rule: Rule): boolean {
  // Stored steps may have been edited, and applying one that shows a label which does not exist would throw.
  const { length } = rule.labels;
  const order = stepOf(sent.steps, "order_labels")?.positions;
  if (order && (order.length !== length || order.some((position) => position >= length))) return false;
  const { input, shown: { labels } = rule } = applySteps(from, sent.steps, rule);
  const sameLabels = labels.length === sent.labels.length && labels.every((label, nth) => label === sent.labels[nth]);
  return sameLabels && sameInput(input, sent.input);
}
