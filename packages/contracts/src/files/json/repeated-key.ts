import { LIMITS } from "../../support/limits.js";

const QUOTE = 0x22;
const BACKSLASH = 0x5c;

/**
 * The first key that stands twice in one object of `text`, where `JSON.parse` has kept only the last in `value`.
 * Top-level fields in `ignored` are not looked at.
 */
export function repeatedKey(text: string, value: unknown, ignored: readonly string[] = []): string | undefined {
  // Counting is several times quicker than the search, and clears nearly every text.
  if (mostKeysIn(text) === keysIn(value, LIMITS.nesting)) return undefined;
  return search(text, ignored);
}

/** Counts the colons that may follow a key. It can count too many, as text may hold them too, but never too few. */
function mostKeysIn(text: string): number {
  let count = 0;
  for (let colon = text.indexOf(":"); colon >= 0; colon = text.indexOf(":", colon + 2)) {
    // Before a key's colon stands a quote or white space, and all of those have low codes.
    if (text.charCodeAt(colon - 1) <= QUOTE) count++;
  }
  return count;
}

/** NaN for a value that nests deeper than `levels`. */
function keysIn(value: unknown, levels: number): number {
  if (typeof value !== "object" || value === null) return 0;
  if (levels === 0) return Number.NaN;
  let count = 0;
  if (Array.isArray(value)) {
    for (const item of value) count += keysIn(item, levels - 1);
    return count;
  }
  for (const key in value) {
    const member = (value as Record<string, unknown>)[key];
    count += typeof member === "object" ? 1 + keysIn(member, levels - 1) : 1;
  }
  return count;
}

/** `text` must be valid JSON. */
function search(text: string, ignored: readonly string[]): string | undefined {
  const outerObjects: Set<string>[] = [];
  let keys = new Set<string>();
  let inIgnoredField = false;
  let stringStart = 0;
  let stringEnd = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '"') {
      stringStart = at;
      stringEnd = closingQuote(text, at);
      at = stringEnd;
    } else if (char === "{") {
      outerObjects.push(keys);
      keys = new Set();
    } else if (char === "}") {
      keys = outerObjects.pop() ?? keys;
    } else if (char === ":") {
      const written = text.slice(stringStart + 1, stringEnd);
      const key: string = written.includes("\\") ? JSON.parse(`"${written}"`) : written;
      if (outerObjects.length === 1) inIgnoredField = ignored.includes(key);
      if (keys.has(key) && !inIgnoredField) return key;
      keys.add(key);
    }
  }
  return undefined;
}

/** Where the JSON string that starts at `opening` ends. */
export function closingQuote(text: string, opening: number): number {
  for (let quote = text.indexOf('"', opening + 1); ; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(quote - 1 - backslashes) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
}
