import { itemAt } from "@decguard/contracts/internal";
import { sentenceBoundaries } from "../text/sentences.js";
import { attempts } from "./draws.js";
import type { Property } from "./property.js";

/** They hold no request, opinion, number or negation, so that few decisions could rightly depend on them. */
export const FRAGMENTS = [
  "The weather was mild.",
  "There is a tree outside the window.",
  "The sky was grey this morning.",
  "A bird landed on the fence.",
  "The river runs past the old mill.",
  "Someone is playing a piano nearby.",
  "The hallway is painted green.",
  "Leaves fall in autumn.",
];

export const irrelevantContext: Property<"irrelevant_context"> = {
  changes: "text",
  nothingToChange: "no sentence could be inserted",
  generate({ text, random }, { fragments = FRAGMENTS, insertions, samples }) {
    const boundaries = sentenceBoundaries(text);
    return attempts(samples, () => {
      const sentences = random.shuffle(fragments);
      const places = Array.from({ length: insertions }, () => random.pick(boundaries)).sort((a, b) => a - b);
      return places.map((at, nth) => ({ op: "insert", at, text: itemAt(sentences, nth % sentences.length) }));
    });
  },
};
