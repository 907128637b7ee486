import { fold } from "@decguard/contracts/internal";
import { type Feature, featuresOf } from "../../statistics/features.js";
import { NO_INPUTS, NO_REFERENCE, type StandardCheck } from "../standard-check.js";
import { counted, joined } from "../wording.js";

export const featureContract: StandardCheck<"feature_contract"> = {
  category: "validation",
  blocking: true,
  run({ inputs, reference, protected: attributes }) {
    if (!reference?.length) return NO_REFERENCE;
    if (!inputs?.length) return NO_INPUTS;
    const ours = featuresOf(inputs);
    const theirs = featuresOf(reference);
    const missing = onlyIn(theirs, ours);
    // Protected attributes are often kept out of training, and joined on for the audit.
    const joinedOn = Object.keys(attributes).map(fold);
    const added = onlyIn(ours, theirs).filter((name) => !joinedOn.includes(fold(name)));
    const differences = [
      missing.length > 0 && `lack ${joined(missing, 8)}`,
      added.length > 0 && `add ${joined(added, 8)}`,
    ].filter(Boolean);
    return {
      verdict: differences.length > 0 ? "risk" : "ok",
      detail:
        differences.length > 0
          ? `Compared with the reference, the inputs ${differences.join(", and ")}.`
          : `The inputs have the same ${counted(theirs.filter(({ isId }) => !isId).length, "field")} as the reference.`,
      metadata: { value: missing.length + added.length, limit: 0, missing, added },
    };
  },
};

/** A field that is empty in every row is as good as absent. */
function onlyIn(features: Feature[], others: Feature[]): string[] {
  const isFilled = ({ rows }: Feature) => rows.length > 0;
  const names = new Set(others.filter(isFilled).map(({ name }) => name));
  const declared = new Set(others.map(({ name }) => name));
  return features
    .filter((feature) => !feature.isId && !(isFilled(feature) ? names : declared).has(feature.name))
    .map(({ name }) => name);
}
