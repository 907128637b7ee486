import { isObject } from "@decguard/contracts/internal";
import { spelled } from "@decguard/views/internal/inert";

/** What JSON may leave raw but a terminal or a CI runner would act on: C1 controls, line separators, `##[…]`. */
const ACTIVE = /[\u007f-\u009f\u2028\u2029]|#(?=#(?:vso)?\[)/g;

export function compactJson(value: unknown): string {
  return JSON.stringify(value).replace(ACTIVE, spelled);
}

/**
 * JSON in pieces, so that no string has to hold all of it. Objects are indented, and a list of objects has one item a
 * line, which diffs well.
 */
export function* jsonPieces(value: unknown, indent = ""): Generator<string> {
  const inner = `${indent}  `;
  if (Array.isArray(value) && isObject(value[0])) {
    for (const [index, item] of value.entries()) yield `${index > 0 ? "," : "["}\n${inner}${compactJson(item)}`;
    yield `\n${indent}]`;
    return;
  }
  const members = isObject(value) ? Object.entries(value).filter(([, member]) => member !== undefined) : [];
  for (const [index, [key, member]] of members.entries()) {
    yield `${index > 0 ? "," : "{"}\n${inner}${compactJson(key)}: `;
    yield* jsonPieces(member, inner);
  }
  yield members.length > 0 ? `\n${indent}}` : compactJson(value);
}

/** Joins small pieces into ones that are worth a system call. */
export function* batched(pieces: Iterable<string>): Generator<string> {
  let batch = "";
  for (const piece of pieces) {
    batch += piece;
    if (batch.length < 1 << 16) continue;
    yield batch;
    batch = "";
  }
  yield batch;
}
