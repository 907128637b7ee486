import type { Input } from "@decguard/contracts";
import { fold, isObject } from "@decguard/contracts/internal";
import { counted } from "@decguard/metrics/internal/figures";
import { type Feature, featuresOf } from "../../features/features.js";
import { NO_INPUTS, NO_REFERENCE, type StandardCheck } from "../standard-check.js";
import { verdictOf } from "../verdicts.js";
import { joined } from "../wording.js";

/** How often chance may leave any of the fields empty on one side, and have that taken for a fault. */
const RISK = 0.01;

export const featureContract: StandardCheck<"feature_contract"> = {
  category: "validation",
  blocking: true,
  run({ inputs, reference, protected: attributes }) {
    if (!reference?.length) return NO_REFERENCE;
    if (!inputs?.length) return NO_INPUTS;
    const lacking = onlyIn(reference, inputs);
    // Protected attributes are often kept out of training, and joined on for the audit.
    const joinedOn = Object.keys(attributes).map(fold);
    const extra = onlyIn(inputs, reference).filter(({ name }) => !joinedOn.includes(fold(name)));
    const missing = lacking.map(({ name }) => name);
    const added = extra.map(({ name }) => name);
    const differences = [
      missing.length > 0 && `lack ${joined(missing, 8)}`,
      added.length > 0 && `add ${joined(added, 8)}`,
    ].filter(Boolean);
    const isSure = [...lacking, ...extra].some((field) => field.isSure);
    const doubt = isSure ? "" : ", but so few rows fill such a field that this may be chance";
    const fields = featuresOf(reference).filter(({ isId }) => !isId);
    return {
      verdict: verdictOf(differences.length > 0, isSure),
      detail:
        differences.length > 0
          ? `Compared with the reference, the inputs ${differences.join(", and ")}${doubt}.`
          : `The inputs have the same ${counted(fields.length, "field")} as the reference.`,
      faults: [...missing, ...added],
      metadata: { value: missing.length + added.length, limit: 0, missing, added },
    };
  },
};

/** The fields that only the first rows have. A field that is empty in every row is as good as absent. */
function onlyIn(rows: readonly Input[], otherRows: readonly Input[]) {
  const features = featuresOf(rows);
  const others = featuresOf(otherRows);
  const isFilled = (feature: Feature) => feature.rows.length > 0;
  const names = new Set(others.filter(isFilled).map(({ name }) => name));
  const declared = new Set(others.map(({ name }) => name));
  return features
    .filter((feature) => !feature.isId && !(isFilled(feature) ? names : declared).has(feature.name))
    .map(({ name, rows: filled }) => {
      const isLostColumn = !declared.has(name) && rows.every((row) => isObject(row) && Object.hasOwn(row, name));
      const chance = chanceOfOneSide(filled.length, rows.length, otherRows.length);
      return { name, isSure: isLostColumn || filled.length * 2 > rows.length || chance < RISK / features.length };
    });
}

/** The chance that all the rows which fill a field fall on one given side of a random split. */
function chanceOfOneSide(filled: number, side: number, otherSide: number): number {
  let chance = 1;
  for (let placed = 0; placed < filled; placed++) chance *= (side - placed) / (side + otherSide - placed);
  return chance;
}
