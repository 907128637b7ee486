import { type Field, findField, leafFields } from "../fields.js";
import type { Step } from "../schema/step.js";
import { attempts } from "./draws.js";
import type { Property } from "./property.js";

/** The step that adds to a number, or none if the field holds no number or the sum is no other. */
export function moveNumber({ path, value }: Field, amountFor: (value: number) => number): Step[] {
  if (typeof value !== "number") return [];
  const sum = value + amountFor(value);
  // Fifteen digits turn 0.1 + 0.2 into 0.3. A whole number may need all seventeen.
  const to = Number.isInteger(sum) ? sum : Number(sum.toPrecision(15));
  return Number.isFinite(to) && to !== value ? [{ op: "set", path, from: value, to }] : [];
}

export const numericNoise: Property<"numeric_noise"> = {
  changes: "input",
  nothingToChange: "the input has no numeric field other than 0 to move",
  generate({ input, random }, { fields, epsilon, samples }) {
    const found = fields?.flatMap((name) => findField(input, name) ?? []) ?? leafFields(input);
    // In hundredths of epsilon, so that the moved number stays short enough to read.
    const share = () => (epsilon * random.pick([-1, 1]) * (1 + random.int(100))) / 100;
    return attempts(samples, () => found.flatMap((field) => moveNumber(field, (value) => value * share())));
  },
  fieldsOf: ({ fields = [] }) => fields,
};
