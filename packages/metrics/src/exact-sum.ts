/** Every double is a whole multiple of 2^-1074, so sums are kept as whole numbers of that unit. */
export const UNIT_EXPONENT = -1074;

const LIMB = 2 ** 32;
/** 66 limbs span the doubles; the last one takes the carries and the sign. */
const LIMBS = 68;
/** A limb is a double, exact up to 2^53, and an add moves it by less than 2^32. */
const ADDS_BETWEEN_CARRIES = 2 ** 20;

const bits = new DataView(new ArrayBuffer(8));

/** An odd hexadecimal integer and a power of two, as in `"-3p-1"` for -1.5; or `"0"`, `"NaN"`, `"±Infinity"`. */
export type ExactSumState = string;

/** A sum that is rounded only when read, so that neither the order of its terms nor their grouping can change it. */
export class ExactSum {
  readonly #limbs = new Float64Array(LIMBS);
  #adds = 0;
  /** The sum of the infinite and NaN terms, which outweigh all others. */
  #nonFinite = 0;

  static fromJSON(state: ExactSumState): ExactSum {
    const sum = new ExactSum();
    if (/^(0|NaN|-?Infinity)$/.test(state)) {
      sum.add(Number(state));
      return sum;
    }
    const [, sign, digits = "", exponent] = /^(-?)([0-9a-f]+)p(-?\d+)$/.exec(state) ?? [];
    const shift = Number(exponent) - UNIT_EXPONENT;
    if (!(shift >= 0 && shift + 4 * digits.length <= 32 * LIMBS)) {
      throw new RangeError(`${JSON.stringify(state.slice(0, 40))} is not an exact sum such as "3p-1"`);
    }
    const units = BigInt(`0x${digits}`) << BigInt(shift);
    for (let index = 0; index < LIMBS; index++) {
      sum.#bump(index, (sign ? -1 : 1) * Number(BigInt.asUintN(32, units >> BigInt(32 * index))));
    }
    return sum;
  }

  add(value: number): void {
    bits.setFloat64(0, value);
    const head = bits.getInt32(0);
    const low = bits.getInt32(4);
    const exponent = (head >>> 20) & 0x7ff;
    if (exponent === 0x7ff) {
      this.#nonFinite += value;
      return;
    }
    // The 53-bit significand, moved to its place, spans three limbs. Subnormals have no leading 1.
    const high = (head & 0xfffff) | (exponent === 0 ? 0 : 0x100000);
    const place = exponent === 0 ? 0 : exponent - 1;
    const index = place >>> 5;
    const shift = place & 31;
    const sign = (head >> 31) | 1;
    this.#bump(index, sign * ((low << shift) >>> 0));
    this.#bump(index + 1, sign * (((high << shift) | ((low >>> 1) >>> (31 - shift))) >>> 0));
    this.#bump(index + 2, sign * ((high >>> 1) >>> (31 - shift)));
    if (++this.#adds === ADDS_BETWEEN_CARRIES) this.#carry();
  }

  merge(other: ExactSum): void {
    for (let index = 0; index < LIMBS; index++) this.#bump(index, other.#limb(index));
    this.#nonFinite += other.#nonFinite;
    this.#carry();
  }

  /** The double nearest to the sum. */
  get value(): number {
    return this.dividedBy(1);
  }

  /** The sum over a positive number. Over a whole one it is rounded once, so the mean of equal values is that value. */
  dividedBy(count: number): number {
    if (!Number.isSafeInteger(count)) return this.value / count;
    const units = this.units();
    return units === null ? this.#nonFinite : nearestDouble(units, BigInt(count), UNIT_EXPONENT);
  }

  /** The sum in units of 2^-1074, or null when a term was not finite. */
  units(): bigint | null {
    if (this.#nonFinite !== 0) return null;
    let units = 0n;
    this.#limbs.forEach((limb, index) => {
      if (limb !== 0) units += BigInt(limb) << BigInt(32 * index);
    });
    return units;
  }

  toJSON(): ExactSumState {
    const units = this.units();
    if (!units) return String(this.#nonFinite);
    const zeros = bitLength(units & -units) - 1;
    return `${(units >> BigInt(zeros)).toString(16)}p${zeros + UNIT_EXPONENT}`;
  }

  /** Apart from `numberAt`, so that the compiler sees one kind of array here: this is the hottest look-up of all. */
  #limb(index: number): number {
    const limb = this.#limbs[index];
    if (limb === undefined) throw new RangeError(`an exact sum has no limb ${index}`);
    return limb;
  }

  #bump(index: number, amount: number): void {
    this.#limbs[index] = this.#limb(index) + amount;
  }

  #carry(): void {
    for (let index = 0; index < LIMBS - 1; index++) {
      const carry = Math.trunc(this.#limb(index) / LIMB);
      this.#bump(index, -carry * LIMB);
      this.#bump(index + 1, carry);
    }
    this.#adds = 0;
  }
}

/** `numerator / denominator × 2^exponent`, for a positive denominator. */
export function nearestDouble(numerator: bigint, denominator: bigint, exponent: number): number {
  if (numerator === 0n) return 0;
  if (numerator < 0n) return -nearestDouble(-numerator, denominator, exponent);
  // A 64-bit quotient whose last bit marks a remainder rounds as the exact one does.
  const excess = bitLength(numerator) - bitLength(denominator) - 64;
  const top = excess < 0 ? numerator << BigInt(-excess) : numerator;
  const bottom = excess > 0 ? denominator << BigInt(excess) : denominator;
  const quotient = Number((top / bottom) | (top % bottom === 0n ? 0n : 1n));
  // In two steps, because the power alone may overflow or underflow when the result does not.
  const half = (excess + exponent) >> 1;
  return quotient * 2 ** half * 2 ** (excess + exponent - half);
}

function bitLength(positive: bigint): number {
  return positive.toString(2).length;
}
