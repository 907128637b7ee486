import { answerOf } from "@decguard/backends/internal";
import type { Input } from "@decguard/contracts";
import { listOf, valueFor } from "@decguard/contracts/internal";
import {
  asOriginal,
  type BothAnswered,
  originalAnswerOf,
  type Pair,
  type Reduced,
  reducedOf,
} from "@decguard/fuzz/internal";
import type { TestReport } from "@decguard/judge/internal";
import { spelled } from "../../inert.js";
import type { ViewOptions } from "../outline.js";

/** Both sides of a pair. */
export interface Example {
  original_input: Input;
  input: Input;
  labels: readonly string[];
}

/** `billing 0.94`, or `billing` from a model that gives only a label. */
export function answerText({ selected, confidence }: { selected: string | null; confidence: number | null }): string {
  return confidence === null ? `${selected}` : `${selected} ${confidence.toFixed(2)}`;
}

/** `billing 0.94 → shipping 0.71` */
export function answerChange(example: BothAnswered): string {
  return [originalAnswerOf(example), answerOf(example)]
    .map((side) => (side ? answerText(side) : "no answer"))
    .join(" → ");
}

/** A failing pair's reduced example, if that fails too. */
export function shrunkOf(pair: Pair): Reduced | undefined {
  const reduced = reducedOf(pair);
  return reduced?.failed ? reduced : undefined;
}

/** Returns the function that gives both sides of a pair before any shrinking. Its original is the case's own input. */
export function fullExamples({ results }: TestReport) {
  const rows = new Map(results.map((row) => [row.case_id, row]));
  return (pair: Pair) => {
    const row = valueFor(rows, pair.case_id);
    return { ...pair, original_input: row.input, ...asOriginal(row) };
  };
}

const WIDTH = 70;
/** Characters kept before the first difference of two long inputs. */
const LEAD = 24;

/** `whole` is the case's own input, before any change or shrinking. */
export function exampleLines(
  name: string,
  { original_input, input, labels }: Example,
  whole: { input: Input; labels: readonly string[] },
  { show }: ViewOptions,
): [string, string][] {
  const veil = veilFor(whole.input, { show }) ?? String;
  const sides = [original_input, input].map((side) => veil(show(side, Infinity)));
  // A no-break space or a combining accent that only one side has would make the two look alike.
  const [before = "", after = ""] = sides.map((side) =>
    side.replace(/(?! )[\p{Z}\p{Cf}\p{M}]/gu, (char) =>
      sides.every((other) => other.includes(char)) ? char : spelled(char),
    ),
  );
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const start = before === after || Math.max(before.length, after.length) <= WIDTH ? 0 : Math.max(0, same - LEAD);
  const quotes = typeof input === "string" ? '"' : "";
  const part = (text: string) =>
    quotes + (start > 0 ? "…" : "") + show(text.slice(start).replace(/^[\udc00-\udfff]/, ""), WIDTH) + quotes;

  const lines: [string, string][] = [[name, before === after ? part(before) : `${part(before)}  →  ${part(after)}`]];
  const moved = labels.flatMap((label, position) => (label === whole.labels[position] ? [] : position));
  const among = (all: readonly string[]) =>
    listOf(
      all.filter((_, position) => all.length <= 6 || moved.includes(position)),
      6,
    );
  if (before === after && JSON.stringify(input) !== JSON.stringify(original_input))
    lines.push(["note", "the change is inside masked text"]);
  if (moved.length > 0) lines.push(["labels", `${among(whole.labels)}  →  ${among(labels)}`]);
  return lines;
}

const WORD = /[\p{L}\p{N}]+/gu;

/**
 * A card number with a typo, or half of an address, is no longer recognised as personal data. So where the case's own
 * input has some, a changed or shrunk input may show only the words that masking leaves of that one.
 */
export function veilFor(input: Input, { show }: Pick<ViewOptions, "show">): ((text: string) => string) | undefined {
  const masked = show(input, Infinity);
  if (masked === (typeof input === "string" ? input : JSON.stringify(input))) return undefined;
  const harmless = new Set(masked.toLowerCase().match(WORD));
  return (text) => text.replace(WORD, (word) => (harmless.has(word.toLowerCase()) ? word : "***"));
}
