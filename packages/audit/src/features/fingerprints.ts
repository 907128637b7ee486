import { itemAt } from "@decguard/contracts/internal";
import { type Feature, folded } from "./features.js";

const bits = new DataView(new ArrayBuffer(8));

/**
 * A number of 53 bits for each row, which is equal for rows that differ only in case and spacing, and 0 for an empty
 * row. That any two different rows among a million share one has a chance of about 1 in 18,000.
 */
export function fingerprintsOf(features: readonly Feature[], size: number): number[] {
  const high = new Int32Array(size);
  const low = new Int32Array(size);
  function mix(row: number, word: number): void {
    const first = Math.imul(itemAt(high, row) ^ word, 0x85ebca6b);
    const second = Math.imul(itemAt(low, row) + word + (first >>> 15), 0xc2b2ae35);
    high[row] = first ^ (first >>> 13) ^ (second >>> 7);
    low[row] = second ^ (second >>> 16);
  }
  for (const [position, { kind, rows, cells }] of features.entries()) {
    const values: readonly (string | number)[] = kind === "number" ? cells : folded(cells);
    values.forEach((value, index) => {
      const row = itemAt(rows, index);
      mix(row, -1 - position);
      // One stray cell makes a column text, and its numbers are still those of another table's column.
      if (typeof value === "number" || `${Number(value)}` === value) {
        bits.setFloat64(0, Number(value) + 0);
        mix(row, bits.getInt32(0));
        mix(row, bits.getInt32(4));
      } else for (let at = 0; at < value.length; at++) mix(row, value.charCodeAt(at));
    });
  }
  return Array.from(high, (word, row) => (word >>> 11) * 2 ** 32 + (itemAt(low, row) >>> 0));
}
