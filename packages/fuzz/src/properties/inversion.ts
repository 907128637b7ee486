import { isWhole } from "../text/segments.js";
import type { Property } from "./property.js";

export const inversion: Property<"inversion"> = {
  changes: "text",
  nothingToChange: "no rewrite's find occurs in the text",
  *generate({ text, random }, { rewrites }) {
    for (const { find, replace } of random.shuffle(rewrites)) {
      let at = text.indexOf(find);
      while (at >= 0 && !isWhole(text, at, find.length)) at = text.indexOf(find, at + 1);
      if (at >= 0) yield [{ op: "edit", at, from: find, to: replace }];
    }
  },
  directional: true,
  align: (distribution) => distribution.toReversed(),
};
