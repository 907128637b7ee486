import { didYouMean, type Issue, isObject, type Path, quote } from "@decguard/contracts/internal";
import { BackendError } from "../errors.js";
import type { Capabilities } from "../request.js";
import { member } from "./answer-shapes.js";

const NAMES = ["input", "labels", "decision", "case_id", "model"] as const;

export type TemplateValues = Record<(typeof NAMES)[number], unknown>;

const placeholderIn = (text: string) => /^\{\{([^{}]*)\}\}$/.exec(text)?.[1];
const isField = (name: string) => /^input\../.test(name);
const fieldIn = (name: string) => name.slice("input.".length);

function* strings(template: unknown, path: Path): Iterable<{ text: string; name: string | undefined; path: Path }> {
  if (typeof template === "string") yield { text: template, name: placeholderIn(template), path };
  else if (Array.isArray(template))
    for (const [index, item] of template.entries()) yield* strings(item, [...path, index]);
  else if (isObject(template)) for (const [key, item] of Object.entries(template)) yield* strings(item, [...path, key]);
}

export function capabilitiesOf(template: unknown): Capabilities {
  const names = [...strings(template, [])].flatMap(({ name }) => name ?? []);
  const fields = names.includes("input") ? [] : names.filter(isField).map(fieldIn);
  return {
    seesLabels: names.includes("labels") || names.includes("decision"),
    seesInput: names.some((name) => name === "input" || isField(name)),
    ...(fields.length > 0 && { seesFields: fields }),
  };
}

export function* checkTemplate(template: unknown, at: Path): Iterable<Issue> {
  const { seesInput } = capabilitiesOf(template);
  for (const { text, name, path } of strings(template, at)) {
    if (name !== undefined && !isField(name) && !NAMES.some((known) => known === name)) {
      const hint = didYouMean(
        text,
        NAMES.map((known) => `{{${known}}}`),
      );
      yield {
        path,
        message: `unknown placeholder ${quote(text)}${hint || `; there are ${NAMES.join(", ")} and input.FIELD`}`,
      };
    } else if (name === undefined && !seesInput && text.includes("{{input")) {
      yield { path, message: "a placeholder must be the whole string, so this body would never send the input" };
    }
  }
  // YAML reads a bare {{input}} as a map whose key is a map.
  if (/"\{ ?(input|labels|decision|case_id|model)\b[^"]*\}":null/.test(JSON.stringify(template))) {
    yield { path: at, message: 'a placeholder needs quotes in YAML, as in "{{input}}"' };
  }
}

/** Values are put in whole and not looked at again, so an input that reads `{{model}}` stays as it is. */
export function fillTemplate(template: unknown, values: TemplateValues): unknown {
  if (Array.isArray(template)) return template.map((item) => fillTemplate(item, values));
  if (isObject(template)) {
    return Object.fromEntries(Object.entries(template).map(([key, item]) => [key, fillTemplate(item, values)]));
  }
  const name = typeof template === "string" ? placeholderIn(template) : undefined;
  if (name === undefined) return template;
  const known = NAMES.find((known) => known === name);
  if (known) return values[known];
  const field = fieldIn(name);
  // A column's name may hold a dot, so the whole name is tried before a path.
  const steps = member(values.input, field) === undefined ? field.split(".") : [field];
  const value = steps.reduce(member, values.input);
  if (value !== undefined) return value;
  throw new BackendError(`the input has no field ${quote(field)}, which the body asks for`);
}
