import type { Probabilities } from "@decguard/policy";
import { quote } from "@decguard/policy/internal";
import { notALabel } from "../messages/suggest.js";
import { itemAt } from "../support/lookup.js";

/** A decision's labels, for going from a name to its position and back. Both throw on what is not a label. */
export class Labels {
  readonly #positions: ReadonlyMap<string, number>;

  constructor(readonly names: readonly string[]) {
    this.#positions = new Map(names.map((name, position) => [name, position]));
  }

  positionOf(name: string): number {
    const position = this.#positions.get(name);
    if (position === undefined) throw new RangeError(notALabel(name, this.names));
    return position;
  }

  nameAt(position: number): string {
    return itemAt(this.names, position);
  }
}

/** The stored form of a distribution. `fromEntries` defines its keys, so a label may be called `__proto__`. */
export function byLabel(distribution: readonly number[], labels: readonly string[]): Record<string, number> {
  return Object.fromEntries(labels.map((label, position) => [label, itemAt(distribution, position)]));
}

/** The inverse of `byLabel`, for probabilities that have been validated. */
export function byPosition(probabilities: Probabilities, labels: readonly string[]): number[] {
  return labels.map((label) => {
    const probability = probabilities[label];
    if (probability === undefined) throw new RangeError(`no probability for ${quote(label)}`);
    return probability;
  });
}
