import { bootstrapInterval } from "../intervals/bootstrap.js";
import type { Interval } from "../intervals/interval.js";
import { ratio } from "../intervals/rates.js";
import { numberAt } from "../number-at.js";
import { SparseCounts } from "./sparse-counts.js";

export interface RocState {
  scores: [score: number, negatives: number, positives: number][];
}

/** ROC AUC: the chance that a positive case scores above a negative one, with ties counted half. */
export class RocTally {
  readonly #cases = new SparseCounts();
  readonly #positives = new SparseCounts();
  /** Kept until the next change: sorting the scores is most of the work. */
  #sorted: number[] | undefined;

  static fromJSON(state: RocState): RocTally {
    const tally = new RocTally();
    for (const [score, negatives, positives] of state.scores) {
      tally.#cases.add(score, negatives + positives);
      tally.#positives.add(score, positives);
    }
    return tally;
  }

  add(score: number, positive: boolean): void {
    if (!Number.isFinite(score)) throw new RangeError(`the score ${score} is not a finite number`);
    this.#cases.add(score);
    if (positive) this.#positives.add(score);
    this.#sorted = undefined;
  }

  merge(other: RocTally): void {
    this.#cases.merge(other.#cases);
    this.#positives.merge(other.#positives);
    this.#sorted = undefined;
  }

  /** Null unless both classes occur. */
  get auc(): number | null {
    return aucOf(this.#steps());
  }

  interval(confidenceLevel: number): Interval | null {
    const counts = this.#steps();
    const n = counts.reduce((sum, count) => sum + count, 0);
    const positives = counts.reduce((sum, count, index) => sum + count * (index % 2), 0);
    // All n when the classes are even. Three positives among 500 cases are still only three.
    const effectiveSize = (4 * positives * (n - positives)) / n;
    return bootstrapInterval({ counts, statistic: aucOf, range: [0, 1], effectiveSize }, confidenceLevel);
  }

  toJSON(): RocState {
    return {
      scores: this.#cases.map((score, cases) => {
        const positives = this.#positives.get(score);
        return [score, cases - positives, positives];
      }),
    };
  }

  /** Negatives and positives in turn, by ascending score. Neighbouring scores of one class alone are one step. */
  #steps(): number[] {
    if (this.#sorted) return this.#sorted;
    const steps: number[] = [];
    let stepNegatives = 0;
    let stepPositives = 0;
    for (const [, negatives, positives] of this.toJSON().scores) {
      if (stepNegatives + negatives > 0 && stepPositives + positives > 0) {
        steps.push(stepNegatives, stepPositives);
        stepNegatives = 0;
        stepPositives = 0;
      }
      stepNegatives += negatives;
      stepPositives += positives;
    }
    steps.push(stepNegatives, stepPositives);
    this.#sorted = steps;
    return steps;
  }
}

function aucOf(steps: readonly number[]): number | null {
  let negatives = 0;
  let positives = 0;
  let wins = 0;
  for (let index = 0; index < steps.length; index += 2) {
    const tied = numberAt(steps, index);
    const here = numberAt(steps, index + 1);
    wins += here * (negatives + tied / 2);
    negatives += tied;
    positives += here;
  }
  return ratio(wins, negatives * positives);
}
