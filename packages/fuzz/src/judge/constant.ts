import { answerOf, hasDistribution, type ModelAnswer, probabilitiesOf } from "@decguard/backends/internal";
import { valueFor } from "@decguard/contracts/internal";
import { isAnswered, originalAnswerOf } from "../answers.js";
import { sameInput } from "../fields.js";
import type { PropertiesBlock } from "../schema/block.js";
import type { ReplayOutcome } from "../schema/replay.js";
import type { AnsweredCase } from "../setup.js";
import { ROUNDING } from "./summary.js";

/** A model that no case moves. It passes every invariance, which then shows nothing. */
export interface ConstantModel {
  /** What it selects for every case. */
  label: string;
  /** Its probabilities, or its confidence, are the same everywhere too. */
  identical: boolean;
  answered: number;
  /** Answered cases that expect another label. */
  expectingOthers: number;
}

type Asked = Pick<AnsweredCase, "case_id" | "input" | "expected" | "result" | "answer">;

export function constantModel(block: PropertiesBlock, cases: readonly AnsweredCase[]): ConstantModel | undefined {
  if (!block.summaries.some(({ evaluated }) => evaluated > 0)) return undefined;
  return constantOn(cases, block.pairs);
}

/**
 * Failures are a picked few, which a sound model may well answer alike. So a replay tells only when the one label also
 * replaces another that the report had, in a case that does not expect the new one.
 */
export function constantInReplay(outcomes: readonly ReplayOutcome[]): ConstantModel | undefined {
  const answered = outcomes.filter(({ full }) => originalAnswerOf(full) && isAnswered(full));
  const cases = answered.map(({ case_id, expected = null, full }): [string, Asked] => [
    case_id,
    { case_id, expected, input: full.original_input, result: full.original_result, answer: full.original_answer },
  ]);
  const pairs = answered.map(({ case_id, full }) => ({ ...full, case_id }));
  const found = constantOn([...new Map(cases).values()], pairs);
  if (!found) return undefined;
  const { label } = found;
  const isLost = ({ reported = label, expected }: ReplayOutcome) => reported !== label && expected !== label;
  return answered.some(isLost) ? found : undefined;
}

function constantOn(cases: readonly Asked[], pairs: readonly Asked[]): ConstantModel | undefined {
  const answered = cases.flatMap((row) => {
    const answer = answerOf(row);
    return answer ? { row, answer } : [];
  });
  const [first] = answered;
  if (!first || answered.every(({ row }) => sameInput(row.input, first.row.input))) return undefined;
  const label = first.answer.selected;
  if (answered.some(({ answer }) => answer.selected !== label)) return undefined;

  const expected = answered.flatMap(({ row }) => row.expected ?? []);
  const expectingOthers = expected.filter((other) => other !== label).length;
  const identical = answered.every(({ answer }) => sameAnswer(answer, first.answer)) && !readsInput(pairs, cases);
  // A bare label cannot differ between cases that rightly expect it.
  const isRightLabel = first.answer.confidence === null && expected.length > 0;
  if (expectingOthers === 0 && (!identical || isRightLabel)) return undefined;
  return { label, identical, answered: answered.length, expectingOthers };
}

/** Whether a changed input moved an answer, which shows that the cases are alike and the model is not deaf. */
function readsInput(pairs: readonly Asked[], cases: readonly Asked[]): boolean {
  const originals = new Map(cases.map((original) => [original.case_id, original]));
  return pairs.filter(isAnswered).some((pair) => {
    const original = valueFor(originals, pair.case_id);
    const before = answerOf(original);
    const after = answerOf(pair);
    return before && after && !sameAnswer(before, after) && !sameInput(original.input, pair.input);
  });
}

function sameAnswer(one: ModelAnswer, other: ModelAnswer): boolean {
  const figuresOf = (answer: ModelAnswer) =>
    new Map(hasDistribution(answer) ? Object.entries(probabilitiesOf(answer)) : [["", answer.confidence ?? 0]]);
  const others = figuresOf(other);
  const isClose = ([name, figure]: [string, number]) => Math.abs(figure - valueFor(others, name)) <= ROUNDING;
  return one.selected === other.selected && [...figuresOf(one)].every(isClose);
}
