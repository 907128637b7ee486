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

/**
 * A copy with these fields replaced and the keys in their order. Each object on the way is copied once, however many of
 * its fields change.
 */
export function withFields(input: Input, changes: readonly { path: readonly string[]; to: unknown }[]): Input {
  if (changes.length === 0 || !isObject(input)) return input;
  const copies = new Set<unknown>();
  function replace(object: Record<string, unknown>, [key, ...deeper]: readonly string[], to: unknown) {
    if (key === undefined) return object;
    const copy = copies.has(object) ? object : { ...object };
    copies.add(copy);
    const child = copy[key];
    const value: unknown = deeper.length > 0 && isObject(child) ? replace(child, deeper, to) : to;
    // An assignment to the key `__proto__` could set the prototype instead.
    return Object.defineProperty(copy, key, { value, enumerable: true, writable: true, configurable: true });
  }
  return changes.reduce((changed, { path, to }) => replace(changed, path, to), input);
}

/** What text properties edit: the input itself, or its `textField`. */
export function textOf(input: Input, textField: string | undefined): string | undefined {
  const text = typeof input === "string" || textField === undefined ? input : findField(input, textField)?.value;
  return typeof text === "string" ? text : undefined;
}

export function withText(input: Input, textField: string | undefined, text: string): Input {
  if (typeof input === "string" || textField === undefined) return text;
  return withFields(input, [{ path: findField(input, textField)?.path ?? [], to: text }]);
}

/** Key order counts, since a model sees it. */
export function sameInput(a: Input, b: Input): boolean {
  return a === b || (typeof a !== "string" && JSON.stringify(a) === JSON.stringify(b));
}
