import { attempts, drawEdits, type EditKind, placesOf } from "./draws.js";
import type { Property } from "./property.js";

export const whitespace: Property<"whitespace"> = {
  changes: "text",
  nothingToChange: "the text has no place for whitespace",
  generate({ text, random }, { edits, samples }) {
    const spaces = placesOf(text, / /g);
    const kinds: EditKind[] = [
      ...["  ", "\t", "\n"].map(
        (to): EditKind => ({ places: spaces, edit: (at) => ({ op: "edit", at, from: " ", to }) }),
      ),
      { places: [0, text.length], edit: (at) => ({ op: "edit", at, from: "", to: random.pick([" ", "\t", "\n"]) }) },
    ];
    return attempts(samples, () => drawEdits(text, kinds, edits, random));
  },
};
