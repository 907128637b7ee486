import { findField } from "../fields.js";
import { stepOf } from "../steps.js";
import { moveNumber } from "./numeric-noise.js";
import type { Property } from "./property.js";

export const monotonic: Property<"monotonic"> = {
  changes: "input",
  nothingToChange: "the input has no number in the field to move",
  generate({ input }, { field, deltas }) {
    const found = findField(input, field);
    return found ? deltas.map((delta) => moveNumber(found, () => delta)) : [];
  },
  fieldsOf: ({ field }) => [field],
  directional: true,
  watch(steps, labels, { label: watched, direction }) {
    const move = stepOf(steps, "set");
    const grew = Number(move?.to) > Number(move?.from);
    const wrongWay = grew === (direction === "increasing") ? -1 : 1;
    // A regression has no labels. Its answer is one number, which is watched as it is.
    if (labels.length === 0) return { measure: "level_decrease", weights: [wrongWay] };
    const weights = labels.map(
      (label, level) => wrongWay * (watched === undefined ? level : Number(label === watched)),
    );
    return { measure: "level_decrease", weights };
  },
};
