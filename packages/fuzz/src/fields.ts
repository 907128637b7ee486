import type { Input } from "@decguard/contracts";
import { isObject } from "@decguard/contracts/internal";

export interface Field {
  path: string[];
  value: unknown;
}

/** The key of exactly this name, or else the nested one that its dots spell. */
export function findField(input: unknown, name: string): Field | undefined {
  const path = isObject(input) && Object.hasOwn(input, name) ? [name] : name.split(".");
  let value = input;
  for (const key of path) {
    if (!isObject(value) || !Object.hasOwn(value, key)) return undefined;
    value = value[key];
  }
  return { path, value };
}

/** Whether a change to this field reaches a backend that is sent only `sentFields`, or else the whole input. */
export function isSent(name: string, sentFields: readonly string[] | undefined): boolean {
  const overlaps = (sent: string) => `${name}.`.startsWith(`${sent}.`) || sent.startsWith(`${name}.`);
  return sentFields?.some(overlaps) ?? true;
}

/** Every field that is not itself an object, at any depth. */
export function leafFields(value: unknown, path: string[] = []): Field[] {
  if (!isObject(value)) return [{ path, value }];
  return Object.entries(value).flatMap(([key, child]) => leafFields(child, [...path, key]));
}

/** A copy with one field replaced and the keys in their order. A computed key may be `__proto__`. */
export function withField(input: Input, [key, ...deeper]: readonly string[], value: unknown): Input {
  if (key === undefined || !isObject(input)) return input;
  const child = input[key];
  return { ...input, [key]: deeper.length > 0 && isObject(child) ? withField(child, deeper, value) : value };
}

/** What text properties edit: the input itself, or its `textField`. */
export function textOf(input: Input, textField: string | undefined): string | undefined {
  const text = typeof input === "string" || textField === undefined ? input : findField(input, textField)?.value;
  return typeof text === "string" ? text : undefined;
}

export function withText(input: Input, textField: string | undefined, text: string): Input {
  if (typeof input === "string" || textField === undefined) return text;
  return withField(input, findField(input, textField)?.path ?? [], text);
}

/** Key order counts, since a model sees it. */
export function sameInput(a: Input, b: Input): boolean {
  return a === b || (typeof a !== "string" && JSON.stringify(a) === JSON.stringify(b));
}
