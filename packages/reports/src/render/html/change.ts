import { itemAt } from "@decguard/contracts/internal";
import { printable, shorten } from "../../inert.js";
import type { Change, Piece } from "./page.js";

/** Characters that are aligned, from the first difference on. Alignment is quadratic. */
const WINDOW = 1200;
/** Equal characters at each end of the window, so that it holds whole words. */
const MARGIN = 24;
/** Characters kept on each side of a change, and of the change itself. */
const CONTEXT = 100;
const LONGEST_CHANGE = 400;

const CHARACTER = /./gsu;
const WORD = /[\p{L}\p{N}\p{M}]{1,24}|./gsu;
const UNSEEN = /[\p{Z}\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;
const UNSEEN_OR_NOT_ASCII = /[^!-~\p{Cc}]/gu;

/** Two texts in pieces, with the words that differ marked and whatever is invisible in those spelled out. */
export function changeOf(before: string, after: string): Change {
  const shortest = Math.min(before.length, after.length);
  // How many characters the two share at the start and at the end.
  let head = 0;
  let tail = 0;
  while (head < shortest && before[head] === after[head]) head++;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  head = Math.max(0, head - MARGIN);
  tail = Math.max(0, tail - MARGIN);

  const window = (text: string) => text.slice(head, Math.min(text.length - tail, head + WINDOW));
  const seen = (text: string) => window(text).replace(UNSEEN, "");
  // Whole words are easier to read, but an invisible character inside one should stand out by itself.
  const tokens = (text: string) => window(text).match(seen(before) === seen(after) ? CHARACTER : WORD) ?? [];
  const [first, second] = align(tokens(before), tokens(after));
  // The two forms of an accented letter look the same.
  const hidden = before.normalize() === after.normalize() ? UNSEEN_OR_NOT_ASCII : UNSEEN;
  const side = (text: string, middle: Piece[]) => {
    const cut = text.length - head - tail > WINDOW;
    // Near the end of a window, a word may lack its partner only because the other window ended first.
    const sure = cut ? middle.slice(0, Math.ceil(middle.length / 2)) : middle;
    const rest = cut ? "…" : text.slice(text.length - tail);
    const pieces = joined([{ text: text.slice(0, head), changed: false }, ...sure, { text: rest, changed: false }]);
    return pieces.map(({ text, changed }, index) => ({
      changed,
      text: changed ? spelled(shorten(text, LONGEST_CHANGE), hidden) : abridged(text, index, pieces.length),
    }));
  };
  return { before: side(before, first), after: side(after, second) };
}

/** Marks what is outside the longest common subsequence. */
function align(a: string[], b: string[]): [Piece[], Piece[]] {
  const width = b.length + 1;
  const lengths = new Uint16Array((a.length + 1) * width);
  const common = (i: number, j: number) => itemAt(lengths, i * width + j);
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      // A word counts for more than the spaces around it.
      const matched = a[i] === b[j] ? common(i + 1, j + 1) + (a[i] === " " ? 1 : 3) : 0;
      lengths[i * width + j] = Math.max(matched, common(i + 1, j), common(i, j + 1));
    }
  }
  const first: Piece[] = [];
  const second: Piece[] = [];
  for (;;) {
    const i = first.length;
    const j = second.length;
    const left = a[i];
    const right = b[j];
    if (left !== undefined && left === right) {
      first.push({ text: left, changed: false });
      second.push({ text: left, changed: false });
    } else if (left !== undefined && (right === undefined || common(i + 1, j) >= common(i, j + 1)))
      first.push({ text: left, changed: true });
    else if (right !== undefined) second.push({ text: right, changed: true });
    else break;
  }
  return [first, second];
}

function joined(pieces: Piece[]): Piece[] {
  const runs: Piece[] = [];
  for (const { text, changed } of pieces) {
    const last = runs.at(-1);
    if (last?.changed === changed) last.text += text;
    else if (text) runs.push({ text, changed });
  }
  return runs;
}

/** A single space between words is left as it is, so that an added sentence reads as one. */
function spelled(text: string, hidden: RegExp): string {
  const code = (char: string) => Number(char.codePointAt(0)).toString(16).padStart(4, "0");
  const spell = (char: string, at: number) => {
    if (char !== " ") return char.length > 1 ? `\\u{${code(char)}}` : `\\u${code(char)}`;
    return /^\S \S$/.test(text.slice(Math.max(0, at - 1), at + 2)) ? " " : "␣";
  };
  return printable(text.replace(hidden, spell));
}

/** Cuts a long unchanged piece down to the ends that touch a change. A text with no change keeps its start. */
function abridged(text: string, index: number, pieces: number): string {
  if (text.length <= 2 * CONTEXT) return text;
  const end = text.slice(-CONTEXT).replace(/^[\udc00-\udfff]/, "");
  if (index === pieces - 1) return shorten(text, pieces === 1 ? 2 * CONTEXT : CONTEXT);
  return index === 0 ? `…${end}` : shorten(text, CONTEXT) + end;
}
