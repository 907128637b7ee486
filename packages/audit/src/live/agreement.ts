import { type Answer, answerOf, probabilitiesOf } from "@decguard/backends/internal";
import { byPosition, itemAt } from "@decguard/contracts/internal";
import { maxAbsDelta } from "@decguard/metrics/internal";
import type { CheckContext } from "../context/context.js";

/** How a model's answers compare with a table's own predictions. */
export interface Agreement {
  compared: number;
  differing: number;
  /** Where the first row that differs is. */
  first: string | null;
}

/** What a column loses when it is written with five or more significant digits, as a share of a number's size. */
const WRITING_LOSS = 1e-4;

/** Compares numbers where both sides have them, as far as the table's rounding allows, and otherwise labels. */
export function agreementOf(
  context: CheckContext,
  rows: readonly number[],
  answerTo: (row: number) => Answer,
): Agreement {
  const pairs = rows.map((row) => ({ row, written: writtenAt(context, row), answer: answerTo(row) }));
  const decimals = pairs.flatMap(({ written = [] }) => written.map(decimalsOf)).reduce((a, b) => Math.max(a, b), 0);
  // Probabilities that are all 0 or 1 have not been rounded to that.
  const rounding = 0.5 * 10 ** -Math.max(decimals, context.probabilities ? 2 : 0);
  const differing = pairs.filter(({ row, written, answer }) => {
    const given = numbersOf(answer, context.labels);
    if (!written || !given) return answerOf(answer)?.selected !== context.predicted?.[row];
    return maxAbsDelta(written, given) > rounding + WRITING_LOSS * Math.max(...written.map(Math.abs));
  });
  const first = differing.length > 0 ? context.placeOf(itemAt(differing, 0).row) : null;
  return { compared: rows.length, differing: differing.length, first };
}

function writtenAt({ task, labels, predicted, probabilities }: CheckContext, row: number): number[] | undefined {
  if (task === "regression") return [Number(predicted?.[row])];
  const distribution = probabilities?.[row];
  return distribution ? byPosition(distribution, labels) : undefined;
}

function numbersOf(answer: Answer, labels: readonly string[]): number[] | undefined {
  if ("value" in answer) return [answer.value];
  return answer.result && byPosition(probabilitiesOf(answer.result), labels);
}

/** Twelve decimals leave out the noise of a probability that was taken from 1. */
function decimalsOf(value: number): number {
  return value.toFixed(12).replace(/0+$/, "").split(".")[1]?.length ?? 0;
}
