import type { PropertyName, PropertySettings } from "@decguard/contracts/internal";
import { counterfactual } from "./counterfactual.js";
import { injection } from "./injection.js";
import { inversion } from "./inversion.js";
import { irrelevantContext } from "./irrelevant-context.js";
import { keyOrder } from "./key-order.js";
import { labelFormat } from "./label-format.js";
import { letterCase } from "./letter-case.js";
import { monotonic } from "./monotonic.js";
import { numericNoise } from "./numeric-noise.js";
import { optionOrder } from "./option-order.js";
import { paraphrase } from "./paraphrase.js";
import type { Property } from "./property.js";
import { repeatedContext } from "./repeated-context.js";
import { typo } from "./typo.js";
import { unicodeForm } from "./unicode-form.js";
import { whitespace } from "./whitespace.js";

const PROPERTIES: { [Name in PropertyName]: Property<Name> } = {
  option_order: optionOrder,
  label_format: labelFormat,
  irrelevant_context: irrelevantContext,
  repeated_context: repeatedContext,
  whitespace,
  paraphrase,
  inversion,
  monotonic,
  typo,
  letter_case: letterCase,
  unicode_form: unicodeForm,
  key_order: keyOrder,
  numeric_noise: numericNoise,
  counterfactual,
  injection,
};

export function propertyOf<Name extends PropertyName>(name: Name): Property<Name> {
  return PROPERTIES[name];
}

/** Whether the property edits the text under these settings, and so depends on `fuzz.text_field`. */
export function changesText(name: PropertyName, settings: PropertySettings): boolean {
  const { changes, editsText } = propertyOf(name);
  return changes === "text" || editsText?.(settings) === true;
}
