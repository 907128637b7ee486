import { isBoundary } from "./segments.js";

/**
 * A sentence ends at a terminator of any script and the space after it, at a full-width one, or at a line break.
 * This is a pattern, not `Intl.Segmenter`, so that a seed gives the same places under every version of ICU.
 */
const END = /(?<!\b(?:Mrs?|Ms|Dr))\p{Sentence_Terminal}["'\p{Pe}\p{Pf}]{0,3}\s+|[。！？｡]+[\p{Pe}\p{Pf}]*\s*|\n\s*/gu;

/** Where each sentence starts, and then the end of the text. */
export function sentenceBoundaries(text: string): number[] {
  const boundaries = [0];
  for (const { 0: end, index } of text.matchAll(END)) {
    const at = index + end.length;
    const abbreviates = /^\.[^\n]*$/.test(end) && /\p{Ll}/u.test(text.charAt(at));
    if (at < text.length && !abbreviates && isBoundary(text, at)) boundaries.push(at);
  }
  return text === "" ? boundaries : [...boundaries, text.length];
}
