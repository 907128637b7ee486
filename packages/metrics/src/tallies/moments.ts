import { ExactSum, type ExactSumState, nearestDouble, UNIT_EXPONENT } from "../exact-sum.js";

/** Veltkamp's constant: it splits a double into two halves whose products are exact. */
const SPLITTER = 2 ** 27 + 1;

export interface MomentsState {
  n: number;
  sum: ExactSumState;
  sum_of_squares: ExactSumState;
}

/** Mean and variance. Squares are summed exactly too, so values that are large and close together lose nothing. */
export class Moments {
  #n = 0;
  #sum = new ExactSum();
  #squares = new ExactSum();

  static fromJSON(state: MomentsState): Moments {
    const moments = new Moments();
    moments.#n = state.n;
    moments.#sum = ExactSum.fromJSON(state.sum);
    moments.#squares = ExactSum.fromJSON(state.sum_of_squares);
    return moments;
  }

  add(value: number, weight = 1): void {
    if (weight !== 1) {
      this.#n += weight;
      this.#sum.add(weight * value);
      this.#squares.add(weight * value * value);
      return;
    }
    const square = value * value;
    const scaled = SPLITTER * value;
    const high = scaled - (scaled - value);
    const low = value - high;
    this.#n++;
    this.#sum.add(value);
    this.#squares.add(square);
    // What rounding took from `square` (Dekker's product).
    this.#squares.add(high * high - square + 2 * high * low + low * low);
  }

  merge(other: Moments): void {
    this.#n += other.#n;
    this.#sum.merge(other.#sum);
    this.#squares.merge(other.#squares);
  }

  get n(): number {
    return this.#n;
  }

  get mean(): number | null {
    return this.#n === 0 ? null : finite(this.#sum.dividedBy(this.#n));
  }

  /** The sample variance, over `n - 1`. Null for fewer than two values, or when a square overflowed. */
  get variance(): number | null {
    const sum = this.#sum.units();
    const squares = this.#squares.units();
    if (this.#n <= 1 || sum === null || squares === null) return null;
    if (!Number.isSafeInteger(this.#n)) {
      return finite(Math.max(0, this.#squares.value - this.#sum.value ** 2 / this.#n) / (this.#n - 1));
    }
    const n = BigInt(this.#n);
    const scatter = ((n * squares) << BigInt(-UNIT_EXPONENT)) - sum * sum;
    return finite(Math.max(0, nearestDouble(scatter, n * (n - 1n), 2 * UNIT_EXPONENT)));
  }

  toJSON(): MomentsState {
    return { n: this.#n, sum: this.#sum.toJSON(), sum_of_squares: this.#squares.toJSON() };
  }
}

function finite(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}
