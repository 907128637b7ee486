import { isRegression } from "@decguard/backends/internal";
import { moveOf, type Rule } from "@decguard/fuzz/internal";
import { holds } from "@decguard/metrics/internal";
import { figure, percent } from "@decguard/metrics/internal/figures";
import type { AskedRow, ChangedRow, Scene, Trial } from "../../live/trial.js";
import { inOwnUnit } from "../wording.js";
import { answerInWords, type Breach, FLOAT_NOISE, judgeRows, type RowRule, sizeAmong } from "./broken-rows.js";

interface Invariance {
  rule: Rule;
  rows: ChangedRow[];
  about: RowRule["about"];
  /** What was done to the rows, as the subject of a sentence. */
  change: string;
  limits: { max_flip_rate: number; max_shift: number };
}

/** The trial of changes that should neither flip an answer nor move it far. */
export function invarianceTrial(
  { context, decision }: Scene,
  { rule, rows, about, change, limits }: Invariance,
): Trial {
  const { max_flip_rate: limit, max_shift } = limits;
  const harm = isRegression(decision)
    ? `moves the prediction by more than ${percent(max_shift)}`
    : `flips the label or moves a probability by more than ${inOwnUnit(max_shift)}`;
  const words = { fault: `${change} ${harm}`, allClear: `${change} never ${harm}` };

  function judge(asked: readonly AskedRow[]) {
    const sizeOf = sizeAmong(asked);
    function breachIn({ original, changes }: AskedRow): Breach | undefined {
      const size = sizeOf(original);
      const breaches = changes.flatMap(({ step, answer }) => {
        const { flipped, shift } = moveOf(rule, [step], original, answer);
        // Noise can tip a tie, and so flip a label.
        if (shift <= FLOAT_NOISE * size || (!flipped && holds(shift / size, "<=", max_shift))) return [];
        const effect =
          flipped || isRegression(decision)
            ? `${answerInWords(original)} becomes ${answerInWords(answer)}`
            : `a probability moves by ${figure(shift)}`;
        return { size: shift, from: step.from, to: step.to, effect };
      });
      return breaches.sort((a, b) => b.size - a.size)[0];
    }
    return judgeRows(asked, { context, about, limit, ...words, breachIn });
  }
  return { rows, judge };
}
