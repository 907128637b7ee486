import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import { DecGuardError, fileFault, messageOf } from "./errors.js";
import { formatIssue, type Issue, type Path } from "./issues.js";
import { LIMITS } from "./limits.js";

/** A YAML or JSON document that remembers how and where each value was written. */
export interface Source {
  name: string;
  value: unknown;
  /** Faults that leave the document readable: repeated keys and tags. */
  faults: Placed[];
  /** The text of the plain scalar at `path`, such as `1.10` or `007`. */
  written(path: Path): string | undefined;
  place(issue: Issue): Placed;
}

export interface Placed {
  at?: { line: number; col: number };
  message: string;
}

export async function readSource(path: string): Promise<Source> {
  let text: string;
  try {
    const bytes = await buffer(createReadStream(path, { end: LIMITS.contractBytes }));
    if (bytes.length > LIMITS.contractBytes) throw new Error("it is larger than 1 MB");
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new DecGuardError("contract", `cannot read ${path}: ${fileFault(cause)}`, { cause });
  }
  return parseSource(path, text.replace(/\r\n?/g, "\n"));
}

/** A document that was built in code, and so has no positions. */
export function objectSource(name: string, value: unknown): Source {
  return { name, value, faults: [], written: () => undefined, place: (issue) => ({ message: formatIssue(issue) }) };
}

const MOST_SHOWN = 100;

/** Every problem at once, in the order of the file. */
export function refusal(heading: string, problems: readonly Placed[]): DecGuardError {
  const lines = problems
    .toSorted((a, b) => (a.at?.line ?? 0) - (b.at?.line ?? 0) || (a.at?.col ?? 0) - (b.at?.col ?? 0))
    .slice(0, MOST_SHOWN)
    .map(({ at, message }) => (at ? `${at.line}:${at.col}  ${message}` : message));
  if (problems.length > MOST_SHOWN) lines.push(`and ${problems.length - MOST_SHOWN} more`);
  return new DecGuardError("contract", [heading, ...lines].join("\n  "));
}

function parseSource(name: string, text: string): Source {
  const lineCounter = new LineCounter();
  const at = (node: unknown) => lineCounter.linePos((isNode(node) && node.range?.[0]) || 0);
  const faults: Placed[] = [];
  let document: Document;
  let value: unknown;
  try {
    // The library's own check for repeated keys is quadratic, and takes 1.10 and 1.1 for one key.
    document = parseDocument(text, { lineCounter, merge: true, uniqueKeys: false, prettyErrors: false });
    for (const { pos, code, message } of document.errors) {
      faults.push({ at: lineCounter.linePos(pos[0]), message: SYNTAX_FAULTS[code] ?? message });
    }
    if (faults.length === 0) {
      tidy(document, (node, message) => faults.push({ at: at(node), message }));
      value = document.toJS();
    }
  } catch (error) {
    throw refusal(`${name}: not valid YAML or JSON`, [{ message: messageOf(error) }]);
  }
  if (value === undefined) throw refusal(`${name}: not valid YAML or JSON`, faults);

  return {
    name,
    value,
    faults,
    written(path) {
      const { node, found } = descend(document, path);
      return found && isScalar(node) ? node.source : undefined;
    },
    place: (issue) => ({ at: at(descend(document, issue.path).marker), message: formatIssue(issue) }),
  };
}

const SYNTAX_FAULTS: Record<string, string> = {
  MULTIPLE_DOCS: "the file must hold one document; remove this ---",
  RESOURCE_EXHAUSTION: `nested more than ${LIMITS.nesting} levels deep`,
};

/** Gives each key the text that it was written with, and reports tags and repeated keys. */
function tidy(document: Document, report: (node: unknown, message: string) => void): void {
  visit(document, (_, node) => {
    if (isNode(node) && node.tag) report(node, `YAML tags are not allowed (${node.tag})`);
    if (!isMap(node)) return;
    const seen = new Set<unknown>();
    for (const { key } of node.items) {
      const target = isAlias(key) ? key.resolve(document) : key;
      if (!isScalar(target)) report(key, "a key must be text; put quotes around values such as {{input}}");
      else if (!isMergeKey(target)) {
        target.value = target.source ?? target.value;
        if (seen.has(target.value)) report(key, `${target.value}: repeated key`);
        seen.add(target.value);
      }
    }
  });
}

const isMergeKey = (key: unknown) => isScalar(key) && typeof key.value === "symbol";

/** Follows `path` as far as it exists. `marker` is the last key or list item on the way, where a message points. */
function descend(document: Document, path: Path): { node: unknown; marker: unknown; found: boolean } {
  const resolve = (node: unknown) => (isAlias(node) ? node.resolve(document) : node);

  function child(parent: unknown, step: string | number): { key: unknown; value: unknown } | undefined {
    if (isSeq(parent)) return { key: parent.items[Number(step)], value: parent.items[Number(step)] };
    if (!isMap(parent)) return undefined;
    const own = parent.items.find(({ key }) => isScalar(key) && key.value === String(step));
    if (own) return own;
    const merged = parent.items.filter(({ key }) => isMergeKey(key)).map(({ value }) => resolve(value));
    const maps = merged.flatMap((node) => (isSeq(node) ? node.items.map(resolve) : [node]));
    return maps.map((map) => child(map, step)).find(Boolean);
  }

  let node: unknown = document.contents;
  let marker = node;
  for (const step of path) {
    const next = child(node, step);
    if (!next) return { node, marker, found: false };
    [marker, node] = [next.key, resolve(next.value)];
  }
  return { node, marker, found: true };
}
