import { itemAt } from "@decguard/contracts/internal";
import { diffArrays } from "diff";

/** What two texts have at one place. It is an edit unless both are the same. */
export interface Stretch {
  before: string;
  after: string;
}

export const isEdit = ({ before, after }: Stretch) => before !== after;

/** Characters that take no room, or that look like a plain space. */
export const UNSEEN = /[\p{Z}\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;

// `Intl.Segmenter` takes minutes over a megabyte, and would hide a joiner inside the letter before it.
const LETTER = String.raw`(?:[\u1100-\u115f][\u1160-\u11ff]+|[\p{L}\p{N}])\p{M}*`;
const EMOJI = String.raw`\p{RI}{2}|\p{ExtPict}(?:[\p{M}\p{EMod}]|\u200d\p{ExtPict})*`;
/** One character as a reader sees it: a letter with its accents, or an emoji with its parts. */
const GRAPHEME = new RegExp(`${LETTER}|${EMOJI}|.`, "gsu");
const WORD = new RegExp(`[\\p{L}\\p{N}][\\p{L}\\p{N}\\p{M}]*|${EMOJI}|.`, "gsu");
/** Longer than a word, so it is an identifier, or a sentence in a script without spaces. */
const RUN_ON = /[\p{L}\p{N}\p{M}]{25}/u;

/**
 * A diff takes at worst as many steps as the texts have tokens, times the tokens that differ. Steps are limited in
 * place of time, so that a page is the same on any machine.
 */
const MOST_STEPS = 1e8;
const MOST_DIFFERING = 1000;

export const graphemesOf = (text: string): string[] => text.match(GRAPHEME) ?? [];

/** Cuts two texts into what they share and their edits. An edit is whole words, unless it would be hard to find in those. */
export function align(before: string, after: string): Stretch[] {
  const steps = { left: MOST_STEPS };
  const byWord = alignTokens(before.match(WORD) ?? [], after.match(WORD) ?? [], steps);
  const refined = byWord.flatMap((stretch) =>
    isEdit(stretch) && isHardToSee(stretch)
      ? alignTokens(graphemesOf(stretch.before), graphemesOf(stretch.after), steps)
      : stretch,
  );
  return joined(refined);
}

function isHardToSee({ before, after }: Stretch): boolean {
  const look = (text: string) => text.replace(UNSEEN, "").normalize();
  return look(before) === look(after) || (RUN_ON.test(before) && RUN_ON.test(after));
}

function alignTokens(before: string[], after: string[], steps: { left: number }): Stretch[] {
  const tokens = before.length + after.length;
  const maxEditLength = Math.min(MOST_DIFFERING, Math.floor(steps.left / tokens));
  const parts = diffArrays(before, after, { maxEditLength });
  if (!parts) {
    steps.left -= (tokens * maxEditLength) / 2;
    return alignByPosition(before, after);
  }
  return joined(
    parts.map(({ value, added, removed }) => {
      const text = value.join("");
      return { before: added ? "" : text, after: removed ? "" : text };
    }),
  );
}

/** For texts that differ all over. A change of case keeps each word in its place, and anything else is one long edit. */
function alignByPosition(before: string[], after: string[]): Stretch[] {
  if (before.length === after.length)
    return joined(before.map((token, position) => ({ before: token, after: itemAt(after, position) })));
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const stretch = (cut: (tokens: string[]) => string[]) => ({
    before: cut(before).join(""),
    after: cut(after).join(""),
  });
  return joined([
    stretch((tokens) => tokens.slice(0, head)),
    stretch((tokens) => tokens.slice(head, tokens.length - tail)),
    stretch((tokens) => tokens.slice(tokens.length - tail)),
  ]);
}

/** Joins neighbours of the same kind, so that edits and shared text take turns. */
function joined(stretches: Stretch[]): Stretch[] {
  const runs: Stretch[] = [];
  let wasEdit: boolean | undefined;
  for (const stretch of stretches) {
    if (stretch.before === "" && stretch.after === "") continue;
    const last = runs.at(-1);
    if (last && wasEdit === isEdit(stretch)) {
      last.before += stretch.before;
      last.after += stretch.after;
    } else runs.push({ ...stretch });
    wasEdit = isEdit(stretch);
  }
  return runs;
}
