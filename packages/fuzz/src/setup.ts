import type { Capabilities } from "@decguard/backends";
import type { Answered, CallError } from "@decguard/backends/internal";
import type { Input } from "@decguard/contracts";
import {
  type FuzzSettings,
  listOf,
  PROPERTY_NAMES,
  type Properties,
  type PropertyName,
  quote,
  type Selection,
} from "@decguard/contracts/internal";
import { isSent } from "./fields.js";
import type { Rule } from "./judge/rule.js";
import { changesText, propertyOf } from "./properties/table.js";

/** A case and how the model answered it. A report's `results` have this shape. */
export interface AnsweredCase extends Answered {
  case_id: string;
  input: Input;
  expected?: string | null;
  metadata?: Record<string, unknown>;
  error?: CallError | undefined;
}

/** What a block of evidence belongs to. */
export interface Context {
  decision: Selection;
  cases: readonly AnsweredCase[];
}

/** A rule for each property in `properties`, enabled or not, in the order that reports use. */
export function rulesOf(
  properties: Properties,
  fuzz: FuzzSettings,
  { labels, threshold }: Selection,
): Map<PropertyName, Rule> {
  const rules = new Map<PropertyName, Rule>();
  for (const property of PROPERTY_NAMES) {
    const settings = properties[property];
    if (settings) rules.set(property, { property, settings, labels, threshold, textField: fuzz.text_field });
  }
  return rules;
}

/** Why the backend would pass this property whatever its model is like. */
export function whyNotApplicable(rule: Rule, { seesLabels, seesInput, seesFields }: Capabilities): string | undefined {
  if (propertyOf(rule.property).changes === "labels") {
    return seesLabels ? undefined : "the model is never shown the labels";
  }
  if (!seesInput) return "the backend does not read the input, so a changed one cannot be tried";
  if (!seesFields) return undefined;
  if (rule.property === "key_order") return "the backend is sent single fields, and so never their order";
  const changed = fieldsChanged(rule);
  if (changed.length === 0 || changed.some((name) => isSent(name, seesFields))) return undefined;
  return `the backend is not sent ${listOf(changed.map((name) => quote(name)))}, so a change there cannot be tried`;
}

/** The fields that the contract tells a property to change. */
function fieldsChanged({ property, settings, textField }: Rule): string[] {
  // Asking again changes no field.
  if ("source" in settings && settings.source.provider === "identity") return [];
  const named = [...(propertyOf(property).fieldsOf?.(settings) ?? [])];
  if (textField !== undefined && changesText(property, settings)) named.push(textField);
  return named;
}

/** The enabled properties: the rules of those that the backend can be tested on, and the others with the reason. */
export function applicable(rules: ReadonlyMap<PropertyName, Rule>, capabilities: Capabilities) {
  const toRun: Rule[] = [];
  const notApplicable: { property: PropertyName; reason: string }[] = [];
  for (const rule of rules.values()) {
    if (!rule.settings.enabled) continue;
    const reason = whyNotApplicable(rule, capabilities);
    if (reason) notApplicable.push({ property: rule.property, reason });
    else toRun.push(rule);
  }
  return { toRun, notApplicable };
}
