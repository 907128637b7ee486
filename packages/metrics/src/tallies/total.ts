import { ExactSum, type ExactSumState } from "../exact-sum.js";

/** An exact sum, and how many values are in it. */
export class Total {
  #n: number;
  readonly #sum: ExactSum;

  constructor(n = 0, sum?: ExactSumState) {
    this.#n = n;
    this.#sum = sum === undefined ? new ExactSum() : ExactSum.fromJSON(sum);
  }

  add(value: number, weight = 1): void {
    this.#n += weight;
    this.#sum.add(weight * value);
  }

  merge(other: Total): void {
    this.#n += other.#n;
    this.#sum.merge(other.#sum);
  }

  get n(): number {
    return this.#n;
  }

  /** Null when there is no value, or when the sum overflowed. */
  get sum(): number | null {
    return this.#dividedBy(1);
  }

  get mean(): number | null {
    return this.#dividedBy(this.#n);
  }

  toJSON(): ExactSumState {
    return this.#sum.toJSON();
  }

  #dividedBy(divisor: number): number | null {
    const quotient = this.#n === 0 ? null : this.#sum.dividedBy(divisor);
    return Number.isFinite(quotient) ? quotient : null;
  }
}
