import { itemAt } from "@decguard/contracts/internal";
import type { RandomStream } from "@decguard/metrics/internal";
import type { Step, StepOf } from "../schema/step.js";
import { isWhole } from "../text/segments.js";

export type Edit = StepOf<"edit">;

/** Random candidates, with some to spare for those that turn out alike. */
export function* attempts(samples: number, draw: (attempt: number) => Step[]): Iterable<Step[]> {
  for (let attempt = 0; attempt < 4 * samples + 8; attempt++) yield draw(attempt);
}

/** One kind of edit: the offsets where it can go, and how to make it there. */
export interface EditKind {
  places: readonly number[];
  edit(at: number): Edit | undefined;
}

/** Up to `count` edits that neither overlap nor split a grapheme. Each kind that has a place is equally likely. */
export function drawEdits(text: string, kinds: readonly EditKind[], count: number, random: RandomStream): Edit[] {
  const possible = kinds.filter(({ places }) => places.length > 0);
  const edits: Edit[] = [];
  for (let tries = 0; possible.length > 0 && edits.length < count && tries < 8 * count; tries++) {
    const kind = random.pick(possible);
    const edit = kind.edit(random.pick(kind.places));
    if (edit && isWhole(text, edit.at, edit.from.length) && !edits.some((other) => overlap(edit, other))) {
      edits.push(edit);
    }
  }
  return edits.sort((a, b) => a.at - b.at);
}

function overlap(a: Edit, b: Edit): boolean {
  return a.at === b.at || (a.at < b.at + b.from.length && b.at < a.at + a.from.length);
}

/** Where each match of a global pattern starts. */
export function placesOf(text: string, pattern: RegExp): number[] {
  const places: number[] = [];
  for (const { index } of text.matchAll(pattern)) places.push(index);
  return places;
}

/** The whole code point that starts at `at`. */
export function characterAt(text: string, at: number): string {
  return itemAt([...text.slice(at, at + 2)], 0);
}

/** How many orders `count` things have. It is Infinity past 170. */
export function factorial(count: number): number {
  let orders = 1;
  for (let factor = 2; factor <= count; factor++) orders *= factor;
  return orders;
}
