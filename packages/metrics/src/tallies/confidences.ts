import { addAt } from "../lists.js";
import { Amounts, type AmountsState } from "./amounts.js";
import { binOf } from "./calibration.js";

export interface ConfidencesState extends AmountsState {
  /** The calibration bins that hold a row, ascending. */
  bins: [bin: number, count: number][];
}

/** How sure the answers were, whether or not anyone knows if they were right. */
export class Confidences {
  /** The rows in each calibration bin. */
  readonly bins: number[];
  amounts = new Amounts({ histograms: true });

  constructor(bins: number) {
    this.bins = new Array<number>(bins).fill(0);
  }

  static fromJSON(state: ConfidencesState, bins: number): Confidences {
    const tally = new Confidences(bins);
    tally.amounts = Amounts.fromJSON(state);
    for (const [bin, count] of state.bins) {
      if (!(bin in tally.bins)) throw new RangeError(`${bin} is not the position of one of ${bins} bins`);
      tally.bins[bin] = count;
    }
    return tally;
  }

  add(confidence: number): void {
    const capped = Math.min(1, confidence);
    addAt(this.bins, binOf(capped, this.bins.length), 1);
    this.amounts.add(capped);
  }

  merge(other: Confidences): void {
    for (const [bin, count] of other.bins.entries()) addAt(this.bins, bin, count);
    this.amounts.merge(other.amounts);
  }

  toJSON(): ConfidencesState {
    const { sum, histogram } = this.amounts.toJSON();
    return { sum, bins: [...this.bins.entries()].filter(([, count]) => count > 0), histogram };
  }
}
