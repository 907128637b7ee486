import { itemAt } from "@decguard/contracts/internal";
import type { RandomStream } from "@decguard/metrics/internal";
import { split } from "../text/segments.js";
import { attempts, drawEdits, type Edit, placesOf } from "./draws.js";
import type { Property } from "./property.js";

/** Three letters or more that touch no digit: "AB123" is a code, and another code is no typo. */
const PLAIN_WORD = /(?<![\p{L}\p{M}\p{N}])(?:\p{L}\p{M}*){3,40}(?![\p{M}\p{N}])(?!\p{L}{1,40}\p{N})/gu;
/** Scripts without spaces run up against numbers all the time. */
const UNSPACED_WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{2,40}/gu;
const WORD = new RegExp(`${UNSPACED_WORD.source}|${PLAIN_WORD.source}`, "gu");
const WORD_HERE = new RegExp(WORD.source, "uy");

export const typo: Property<"typo"> = {
  changes: "text",
  nothingToChange: "the text has no word of three letters or more",
  generate({ text, random }, { edits, samples }) {
    const kinds = [{ places: placesOf(text, WORD), edit: (at: number) => misspell(text, at, random) }];
    return attempts(samples, () => drawEdits(text, kinds, edits, random));
  },
};

/** The edit spans the word, so that a word gets one typo and a report shows which. Its first letter stays. */
function misspell(text: string, at: number, random: RandomStream): Edit | undefined {
  WORD_HERE.lastIndex = at;
  const from = WORD_HERE.exec(text)?.[0];
  if (from === undefined) throw new RangeError(`no word starts at ${at}`);
  const letters = split(from, "grapheme");
  if (letters.length < 2) return undefined;
  const place = 1 + random.int(letters.length - 1);
  const letter = itemAt(letters, place);
  const next = letters[place + 1] ?? "";
  const swapped = next + letter;
  const dropped = next;
  const doubled = letter + letter + next;
  const to = letters.toSpliced(place, 2, random.pick([swapped, dropped, doubled])).join("");
  return to === from ? undefined : { op: "edit", at, from, to };
}
