import type { Property } from "./property.js";

export const letterCase: Property<"letter_case"> = {
  changes: "text",
  nothingToChange: "no style changes the text",
  generate: (_subject, { styles }) => styles.map((style) => [{ op: "recase", style }]),
};
