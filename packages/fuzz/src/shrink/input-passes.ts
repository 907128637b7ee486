import { itemAt } from "@decguard/contracts/internal";
import { textOf, withText } from "../fields.js";
import type { Step } from "../schema/step.js";
import { split } from "../text/segments.js";
import { sentenceBoundaries } from "../text/sentences.js";
import { type Attempt, dropItems, type Example, type Pass } from "./example.js";

/** A stretch of the text, from `start` up to `end`. */
type Span = [start: number, end: number];

export const dropKeys: Pass = async ({ input, steps }, attempt) => {
  if (typeof input === "string") return;
  await dropItems(Object.entries(input), (entries) => {
    const kept = Object.fromEntries(entries);
    const has = (key: string) => Object.hasOwn(kept, key);
    const left = steps
      .filter((step) => step.op !== "set" || has(itemAt(step.path, 0)))
      .map((step) => (step.op === "order_keys" ? { ...step, keys: step.keys.filter(has) } : step));
    return entries.length > 0 ? attempt({ input: kept, steps: left }) : Promise.resolve(false);
  });
};

/** A pass that drops the stretches between the offsets that `boundariesOf` finds. */
function dropSpans(boundariesOf: (text: string) => number[]): Pass {
  return async ({ input, steps }, attempt, { textField }) => {
    const text = textOf(input, textField);
    if (text === undefined) return;
    const boundaries = boundariesOf(text);
    const spans = boundaries.slice(1).map((end, nth): Span => [itemAt(boundaries, nth), end]);
    await dropItems(spans, (kept) => offer({ input, steps }, text, kept, attempt, textField));
  };
}

/** Attempts the example with only these spans of its text. */
async function offer({ input, steps }: Example, text: string, spans: Span[], attempt: Attempt, textField?: string) {
  const kept = tidy(text, spans);
  const shorter = kept.map((span) => text.slice(...span)).join("");
  if (shorter.trim() === "") return false;
  return attempt({ input: withText(input, textField, shorter), steps: moveSteps(steps, kept) });
}

const isWord = (piece: string) => /[\p{L}\p{N}\p{Extended_Pictographic}]/u.test(piece);

/** Offsets of the pieces for which `starts` holds, between 0 and the end of the text. */
function boundariesWhere(text: string, starts: (piece: string, previous: string) => boolean): number[] {
  const boundaries = [0];
  let at = 0;
  let previous = "";
  for (const piece of split(text, "word")) {
    if (at > 0 && starts(piece, previous)) boundaries.push(at);
    at += piece.length;
    previous = piece;
  }
  return [...boundaries, at];
}

export const dropSentences = dropSpans(sentenceBoundaries);

/** A word goes with the punctuation and space after it, so that its neighbours never run together. */
export const dropWords = dropSpans((text) => boundariesWhere(text, isWord));

/**
 * Tries the edited words by themselves. Dropping words a run at a time can miss that, when the model needs the
 * neighbours on both sides to go at once.
 */
export const keepEditedWords: Pass = async ({ input, steps }, attempt, { textField }) => {
  const text = textOf(input, textField);
  const first = steps[0];
  const last = steps.at(-1);
  if (text === undefined || first?.op !== "edit" || last?.op !== "edit") return;
  const boundaries = boundariesWhere(text, isWord);
  const start = itemAt(
    boundaries,
    boundaries.findLastIndex((at) => at <= first.at),
  );
  const end = boundaries.find((at) => at >= last.at + last.from.length) ?? text.length;
  if (end - start < text.length) await offer({ input, steps }, text, [[start, end]], attempt, textField);
};

/** Drops the punctuation that the last word was left with. */
export const dropEnding: Pass = async ({ input, steps }, attempt, { textField }) => {
  const text = textOf(input, textField);
  if (text === undefined) return;
  const boundaries = boundariesWhere(text, (_piece, previous) => isWord(previous));
  const end = itemAt(boundaries, boundaries.length - 2);
  if (end === 0 || isWord(text.slice(end))) return;
  await offer({ input, steps }, text, [[0, end]], attempt, textField);
};

/** Joins spans that touch, and leaves out the space that a cut would leave at the end. */
function tidy(text: string, spans: readonly Span[]): Span[] {
  const joined: Span[] = [];
  for (const [start, end] of spans) {
    const last = joined.at(-1);
    if (last?.[1] === start) last[1] = end;
    else joined.push([start, end]);
  }
  const last = joined.at(-1);
  if (last && last[1] < text.length) last[1] = last[0] + text.slice(...last).trimEnd().length;
  return joined;
}

/** The steps for the text that `kept` leaves. An edit goes with the text it replaced; an insertion moves up. */
function moveSteps(steps: readonly Step[], kept: readonly Span[]): Step[] {
  let next = 0;
  let length = 0;
  return steps.flatMap((step): Step[] => {
    if (step.op !== "edit" && step.op !== "insert") return [step];
    for (let span = kept[next]; span && span[1] <= step.at; span = kept[++next]) length += span[1] - span[0];
    const [start, end] = kept[next] ?? [Infinity, Infinity];
    const replaces = step.op === "edit" ? step.from.length : 0;
    if (replaces > 0 && (step.at < start || step.at + replaces > end)) return [];
    return [{ ...step, at: length + Math.max(0, step.at - start) }];
  });
}
