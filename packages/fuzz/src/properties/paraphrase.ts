import type { Property } from "./property.js";

export const paraphrase: Property<"paraphrase"> = {
  changes: "text",
  nothingToChange: "the paraphraser has no other wording for it",
  generate: ({ paraphrases }) => paraphrases.map((step) => [step]),
};
