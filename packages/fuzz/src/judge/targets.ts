import { didYouMean, type PropertyName, quote } from "@decguard/contracts/internal";
import { findField, isSent, leafFields, textOf } from "../fields.js";
import { propertyOf } from "../properties/table.js";
import type { PropertiesBlock } from "../schema/block.js";
import type { AnsweredCase } from "../setup.js";

/** One of the things that a property is told to change. Its pairs can all come from the others. */
export interface Target {
  /** Such as `fields[age]` or `terms`. */
  setting: string;
  /** As a sentence names it. */
  name: string;
  isSent: boolean;
  /** The cases in which it was changed. For terms, those with a text to look in: a term may well occur in none. */
  cases: number;
  /** Why `cases` would be 0. */
  lacking: string;
}

/** Empty when the property's own pairs and basis say all that there is to say. */
export function targetsOf(property: PropertyName, block: PropertiesBlock, cases: readonly AnsweredCase[]): Target[] {
  const { config, fuzz, sent_fields } = block;
  const settings = config[property];
  if (!settings) return [];
  const pairs = block.pairs.filter((pair) => pair.property === property);
  function casesChanging(isWanted: (field: string) => boolean): number {
    const changing = pairs.filter(({ steps }) =>
      steps.some((step) => step.op === "set" && isWanted(step.path.join("."))),
    );
    return new Set(changing.map(({ case_id }) => case_id)).size;
  }

  const { fieldsOf, editsText } = propertyOf(property);
  const targets = (fieldsOf?.(settings) ?? []).map((name) => ({
    setting: `fields[${name}]`,
    name: quote(name),
    isSent: isSent(name, sent_fields),
    cases: casesChanging((field) => field === name),
    lacking: whyAbsent(name, cases) ?? "no input has a value there that this property can change",
  }));
  if (editsText?.(settings)) {
    const { text_field } = fuzz;
    targets.push({
      setting: "terms",
      name: "its terms",
      isSent: text_field === undefined || isSent(text_field, sent_fields),
      cases: cases.filter(({ input }) => textOf(input, text_field) !== undefined).length,
      lacking: text_field ? `no input has text in ${quote(text_field)}` : "the inputs are objects; set fuzz.text_field",
    });
  }
  // With no field named, the property changes those that it finds, and the backend may be sent none of them.
  if (fieldsOf && sent_fields && targets.length === 0) {
    const reached = casesChanging((field) => isSent(field, sent_fields));
    const lacking = "the backend is sent none of the fields that it changed";
    return [{ setting: "fields", name: "the model", isSent: true, cases: reached, lacking }];
  }
  return targets.length > 1 ? targets : [];
}

/** Undefined when some input has the field. */
export function whyAbsent(name: string, cases: readonly AnsweredCase[]): string | undefined {
  if (cases.some(({ input }) => findField(input, name))) return undefined;
  const present = leafFields(cases[0]?.input).map(({ path }) => path.join("."));
  return `no input of this run has that field${didYouMean(name, present)}`;
}
