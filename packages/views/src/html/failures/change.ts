import { counted } from "@decguard/metrics/internal/figures";
import { printable, spelled } from "../../inert.js";
import type { Change, Excerpt } from "../page.js";
import { align, graphemesOf, isEdit, UNSEEN } from "./align.js";

/** Graphemes kept on each side of an edit, and at each end of a long one. */
const CONTEXT = 60;
const EDIT_END = 120;
/** So little text is not worth leaving out. */
const SHORTEST_CUT = 60;
const MOST_EDITS = 100;

/** Every edit between two texts with its surroundings, and with whatever is invisible in it spelled out. */
export function changeOf(before: string, after: string): Change {
  const stretches = align(before, after);
  let excerpt: Excerpt = { skipped: 0, before: [], after: [] };
  const excerpts = [excerpt];
  function addShared(shared: string): void {
    const piece = { text: shared.replace(/ {2,}/g, (spaces) => "␣".repeat(spaces.length)), changed: false };
    excerpt.before.push(piece);
    excerpt.after.push(piece);
  }

  let editsShown = 0;
  for (const [position, stretch] of stretches.entries()) {
    if (isEdit(stretch)) {
      if (stretch.before) excerpt.before.push({ text: editText(stretch.before, stretch.after), changed: true });
      if (stretch.after) excerpt.after.push({ text: editText(stretch.after, stretch.before), changed: true });
      if (++editsShown < MOST_EDITS) continue;
      const unshown = stretches.slice(position + 1).filter(isEdit).length;
      if (unshown > 0) return { excerpts, rest: `the rest, with ${counted(unshown, "more edit")}, is not shown` };
      continue;
    }
    const isLast = position === stretches.length - 1;
    const isFirst = position === 0 && !isLast;
    const { start, cut, end } = endsOf(stretch.before, isFirst ? 0 : CONTEXT, isLast ? 0 : CONTEXT);
    if (start) addShared(start);
    if (cut === 0) continue;
    if (isLast) return { excerpts, rest: unchanged(cut) };
    if (isFirst) excerpts.pop();
    excerpt = { skipped: cut, before: [], after: [] };
    excerpts.push(excerpt);
    addShared(end);
  }
  return { excerpts, rest: null };
}

export const unchanged = (characters: number) => counted(characters, "unchanged character");

/** The first and the last graphemes of a text, and how many lie between. A short text is all `start`. */
function endsOf(text: string, first: number, last: number) {
  const graphemes = graphemesOf(text);
  const cut = graphemes.length - first - last;
  if (cut < SHORTEST_CUT) return { start: text, cut: 0, end: "" };
  return { start: graphemes.slice(0, first).join(""), cut, end: graphemes.slice(first + cut).join("") };
}

/** One side of an edit as it is shown. */
function editText(text: string, otherSide: string): string {
  const others = new Set(graphemesOf(otherSide));
  const lookAlikes = new Set([...others].map((grapheme) => grapheme.normalize()));
  function shown(grapheme: string, at: number, all: string[]): string {
    if (grapheme === " ") return [all[at - 1], all[at + 1]].every((next) => next?.trim()) ? " " : "␣";
    // The two forms of an accented letter look the same.
    const hasTwin = !others.has(grapheme) && lookAlikes.has(grapheme.normalize());
    const isDecomposed = grapheme !== grapheme.normalize();
    return printable(grapheme.replace(hasTwin || isDecomposed ? /[^!-~]/gu : UNSEEN, spelled));
  }
  const visible = (part: string) => graphemesOf(part).map(shown).join("");
  const { start, cut, end } = endsOf(text, EDIT_END, EDIT_END);
  return cut === 0 ? visible(start) : `${visible(start)} … ${counted(cut, "more character")} … ${visible(end)}`;
}
