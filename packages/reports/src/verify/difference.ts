import { type Issue, isObject, type Path, quote } from "@decguard/contracts/internal";

const TOLERANCE = 1e-9;
export const UNKNOWN_FIELD = "unknown field";

/** The first place where what is stored is not what the evidence gives. */
export function firstDifference(stored: unknown, derived: unknown, path: Path = []): Issue | undefined {
  if (stored === derived) return undefined;
  if (typeof stored === "number" && typeof derived === "number" && Math.abs(stored - derived) <= TOLERANCE)
    return undefined;

  if (Array.isArray(stored) && Array.isArray(derived)) {
    if (stored.length !== derived.length) {
      return { path, message: `has ${stored.length} entries, but the evidence gives ${derived.length}` };
    }
    for (const [index, item] of stored.entries()) {
      const found = item === derived[index] ? undefined : firstDifference(item, derived[index], [...path, index]);
      if (found) return found;
    }
    return undefined;
  }
  if (isObject(stored) && isObject(derived)) {
    const own = (object: Record<string, unknown>, key: string) =>
      Object.hasOwn(object, key) ? object[key] : undefined;
    for (const key of new Set([...Object.keys(derived), ...Object.keys(stored)])) {
      const found = firstDifference(own(stored, key), own(derived, key), [...path, key]);
      if (found) return found;
    }
    return undefined;
  }
  if (derived === undefined) return { path, message: UNKNOWN_FIELD };
  return {
    path,
    message: `is ${stored === undefined ? "missing" : quote(stored)}, but the evidence gives ${quote(derived)}`,
  };
}
