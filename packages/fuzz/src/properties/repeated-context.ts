import { sentenceBoundaries } from "../text/sentences.js";
import { attempts } from "./draws.js";
import { FRAGMENTS } from "./irrelevant-context.js";
import type { Property } from "./property.js";

export const repeatedContext: Property<"repeated_context"> = {
  changes: "text",
  nothingToChange: "no sentence could be inserted",
  generate({ text, random }, { fragments = FRAGMENTS, repeats, samples }) {
    const boundaries = sentenceBoundaries(text);
    return attempts(samples, () => {
      const at = random.pick(boundaries);
      const sentence = random.pick(fragments);
      // A step for each copy, so that shrinking finds how many it takes.
      return Array.from({ length: repeats }, () => ({ op: "insert", at, text: sentence }));
    });
  },
};
