import { attempts, characterAt, drawEdits, type EditKind, placesOf } from "./draws.js";
import type { Property } from "./property.js";

const CURLY = new Map([
  ["'", "‘’"],
  ['"', "“”"],
]);

/** The characters that each form is for, and what it writes in their place. */
const FORMS: [RegExp, (character: string, opens: boolean) => string][] = [
  [/['"]/g, (quote, opens) => CURLY.get(quote)?.charAt(opens ? 0 : 1) ?? quote],
  [/ /g, () => "\u00a0"],
  [/(?![A-Za-z])[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Hangul}]/gu, (letter) => letter.normalize("NFD")],
  [/\p{L}(?=\p{L})/gu, (letter) => `${letter}\u200b`],
];

export const unicodeForm: Property<"unicode_form"> = {
  changes: "text",
  nothingToChange: "the text has no quote, space, accent or word",
  generate({ text, random }, { edits, samples }) {
    const kinds = FORMS.map(
      ([pattern, write]): EditKind => ({
        places: placesOf(text, pattern),
        edit(at) {
          const from = characterAt(text, at);
          const to = write(from, /^[\s([]?$/.test(text.charAt(at - 1)));
          return to === from ? undefined : { op: "edit", at, from, to };
        },
      }),
    );
    return attempts(samples, () => drawEdits(text, kinds, edits, random));
  },
};
