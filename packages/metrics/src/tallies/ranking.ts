import { numberAt } from "../lists.js";
import { SparseCounts } from "./sparse-counts.js";

/** For each distinct score, ascending: how many rows of the label have it, and how many others. */
export interface Steps {
  scores: number[];
  positives: number[];
  negatives: number[];
}

/** How one label's probability ranks the rows that have that label against the rest. It keeps every score. */
export class ExactRanking {
  readonly #positives = new Scores();
  readonly #negatives = new Scores();

  add(score: number, positive: boolean, weight = 1): void {
    if (!Number.isFinite(score)) throw new RangeError(`the score ${score} is not a finite number`);
    (positive ? this.#positives : this.#negatives).add(score, weight);
  }

  merge(other: ExactRanking): void {
    this.#positives.merge(other.#positives);
    this.#negatives.merge(other.#negatives);
  }

  steps(): Steps {
    const steps: Steps = { scores: [], positives: [], negatives: [] };
    const positives = this.#positives.ascending();
    const negatives = this.#negatives.ascending();
    while (positives.next < Infinity || negatives.next < Infinity) {
      const score = Math.min(positives.next, negatives.next);
      steps.scores.push(score);
      steps.positives.push(positives.take(score));
      steps.negatives.push(negatives.take(score));
    }
    return steps;
  }
}

/** Scores in a plain list, which takes a tenth of a map's memory. Those with a weight are counted in a map. */
class Scores {
  readonly #listed: number[] = [];
  readonly #weighted = new SparseCounts();

  add(score: number, weight: number): void {
    if (weight === 1) this.#listed.push(score);
    else this.#weighted.add(score, weight);
  }

  merge(other: Scores): void {
    for (const score of other.#listed) this.#listed.push(score);
    this.#weighted.merge(other.#weighted);
  }

  /** A reader of the scores in order. `next` is Infinity at the end, and `take` gives the weight at one score. */
  ascending() {
    const listed = Float64Array.from(this.#listed).sort();
    const weighted = this.#weighted.map((score) => score);
    let inListed = 0;
    let inWeighted = 0;
    const peek = () => Math.min(listed[inListed] ?? Infinity, weighted[inWeighted] ?? Infinity);
    const reader = {
      next: peek(),
      take: (score: number): number => {
        let weight = 0;
        for (; listed[inListed] === score; inListed++) weight++;
        if (weighted[inWeighted] === score) weight += this.#weighted.get(numberAt(weighted, inWeighted++));
        reader.next = peek();
        return weight;
      },
    };
    return reader;
  }
}
