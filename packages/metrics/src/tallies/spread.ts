import { hashOf } from "../hashes.js";
import { ValueCounts, type ValueCountsState } from "./value-counts.js";

/** A finite number, a category, or undefined when it is missing. */
export type SpreadValue = number | string | undefined;

export interface SpreadState {
  missing: number;
  numbers: ValueCountsState;
  /** By a hash of each text, so that none is stored. */
  texts: ValueCountsState;
}

export interface SpreadsState {
  spreads: (SpreadState & { name: string })[];
}

/** The text's hash, put above 2³² so that all hashes have one exponent and give up their bits alike. */
function numberFor(text: string): number {
  return 2 ** 32 + (Math.imul(hashOf(text), 0x85ebca6b) >>> 0);
}

/** How the values of one score or feature are spread. */
export class Spread {
  constructor(
    public missing = 0,
    readonly numbers = new ValueCounts(),
    readonly texts = new ValueCounts(),
  ) {}

  get n(): number {
    return this.missing + this.numbers.n + this.texts.n;
  }

  add(value: SpreadValue): void {
    if (value === undefined) this.missing++;
    else if (typeof value === "number") this.numbers.add(value);
    else this.texts.add(numberFor(value));
  }

  merge(other: Spread): void {
    this.missing += other.missing;
    this.numbers.merge(other.numbers);
    this.texts.merge(other.texts);
  }
}

/** A spread for each of several names. */
export class Spreads {
  readonly byName = new Map<string, Spread>();

  static fromJSON(state: SpreadsState): Spreads {
    const spreads = new Spreads();
    for (const { name, missing, numbers, texts } of state.spreads) {
      spreads.byName.set(name, new Spread(missing, ValueCounts.fromJSON(numbers), ValueCounts.fromJSON(texts)));
    }
    return spreads;
  }

  open(name: string): Spread {
    const known = this.byName.get(name);
    if (known) return known;
    const spread = new Spread();
    this.byName.set(name, spread);
    return spread;
  }

  merge(other: Spreads): void {
    for (const [name, spread] of other.byName) this.open(name).merge(spread);
  }

  toJSON(): SpreadsState {
    const sorted = [...this.byName].sort(([a], [b]) => (a < b ? -1 : 1));
    return {
      spreads: sorted.map(([name, { missing, numbers, texts }]) => ({
        name,
        missing,
        numbers: numbers.toJSON(),
        texts: texts.toJSON(),
      })),
    };
  }
}
