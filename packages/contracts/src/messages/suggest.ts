import { quote } from "@decguard/policy/internal";

/** A search for a hint that would take more steps than this is not made, so that an error comes without delay. */
const MOST_STEPS = 1_000_000;

/** `; did you mean x?` for the closest candidate, or nothing when none is close. */
export function didYouMean(word: string, candidates: readonly string[]): string {
  if (word.length ** 2 * candidates.length > MOST_STEPS) return "";
  let best: string | undefined;
  let bestDistance = Math.max(1, Math.floor(word.length / 3)) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= bestDistance) continue;
    const distance = editDistance(word.toLowerCase(), candidate.toLowerCase());
    if (distance < bestDistance && distance < word.length) {
      best = candidate;
      bestDistance = distance;
    }
  }
  return best === undefined ? "" : `; did you mean ${best}?`;
}

/** Names for a message: the first few, and a count of the rest. */
export function listOf(names: readonly string[], most = 12): string {
  const rest = names.length - most;
  return names.slice(0, most).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** The message for a value that is not one of `labels`. */
export function notALabel(value: unknown, labels: readonly string[]): string {
  const hint = typeof value === "string" && didYouMean(value, labels);
  return `${quote(value)} is not a label${hint || `; the labels are ${listOf(labels)}`}`;
}

/** Insertions, deletions, substitutions and swaps of neighbours. */
function editDistance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  const at = (i: number, j: number) => rows[i]?.[j] ?? Infinity;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const substitute = at(i - 1, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1);
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : Infinity;
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, substitute, swap));
    }
  }
  return at(a.length, b.length);
}
