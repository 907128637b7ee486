import type { Hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { type Document, isNode, isScalar, LineCounter, parseDocument } from "yaml";
import { DecGuardError, fileFault, messageOf } from "../messages/errors.js";
import { formatIssue, type Issue, type Path } from "../messages/issues.js";
import { LIMITS } from "../support/limits.js";
import { descend, inlineAliases, tidyKeys } from "./yaml-tree.js";

/** A YAML or JSON document that remembers how and where each value was written. */
export interface Source {
  /** Undefined for one that was built in code. */
  name?: string;
  value: unknown;
  /** Faults that leave the document readable: repeated keys, tags and the like. */
  faults: Placed[];
  /** The text of the plain scalar at `path`, such as `1.10` or `007`. */
  written(path: Path): string | undefined;
  place(issue: Issue): Placed;
}

export interface Placed {
  /** Set when it is in a file that the contract extends. */
  file?: string | undefined;
  at?: { line: number; col: number };
  message: string;
}

/** `hash` is fed the file's bytes. */
export async function readSource(path: string, hash?: Hash): Promise<Source> {
  let text: string;
  try {
    const bytes = await buffer(createReadStream(path, { end: LIMITS.contractBytes }));
    if (bytes.length > LIMITS.contractBytes) throw new Error("it is larger than 1 MB");
    hash?.update(bytes);
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new DecGuardError("contract", `cannot read ${path}: ${fileFault(cause)}`, { cause });
  }
  return parseSource(path, text.replace(/\r\n?/g, "\n"));
}

/** A document that was built in code, and so has no positions. */
export function objectSource(value: unknown): Source {
  return { value, faults: [], written: () => undefined, place: (issue) => ({ message: formatIssue(issue) }) };
}

export const MOST_SHOWN = 100;

export function invalid({ name, faults, place }: Source, what: string, issues: readonly Issue[]): DecGuardError {
  return refusal(`${name ? `${name}: ` : ""}invalid ${what}`, [...faults, ...issues.map(place)]);
}

/** Every problem at once, in the order of the file. */
function refusal(heading: string, problems: readonly Placed[]): DecGuardError {
  const lines = problems
    .toSorted(
      (a, b) =>
        (a.file ?? "").localeCompare(b.file ?? "") ||
        (a.at?.line ?? 0) - (b.at?.line ?? 0) ||
        (a.at?.col ?? 0) - (b.at?.col ?? 0),
    )
    .slice(0, MOST_SHOWN)
    .map(({ file, at, message }) => (at ? `${file ? `${file}:` : ""}${at.line}:${at.col}  ${message}` : message));
  if (problems.length > MOST_SHOWN) lines.push("and more");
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
    document = parseDocument(text, {
      lineCounter,
      merge: true,
      uniqueKeys: false,
      prettyErrors: false,
      logLevel: "error",
    });
    for (const { pos, code, message } of document.errors) {
      faults.push({ at: lineCounter.linePos(pos[0]), message: SYNTAX_FAULTS[code] ?? message });
    }
    for (const [pattern, message] of faults.length > 0 ? UNSEEN_CAUSES : []) {
      const position = text.search(pattern);
      if (position >= 0) faults.push({ at: lineCounter.linePos(position), message });
    }
    if (faults.length === 0) {
      inlineAliases(document);
      tidyKeys(document, (node, message) => faults.push({ at: at(node), message }));
      value = document.toJS();
    }
  } catch (error) {
    throw refusal(`${name}: not valid YAML or JSON`, [{ message: messageOf(error) }]);
  }
  if (value === null) throw new DecGuardError("contract", `${name}: the file is empty`);
  if (value === undefined) throw refusal(`${name}: not valid YAML or JSON`, faults);

  return {
    name,
    value,
    faults,
    written(path) {
      const { node, found } = descend(document, path);
      // A key that stands alone between braces has no node.
      if (found && node === null) return "";
      return found && isScalar(node) ? node.source : undefined;
    },
    place: (issue) => ({ at: at(descend(document, issue.path).marker), message: formatIssue(issue) }),
  };
}

/** What an editor does not show, and the parser blames on something else. In valid JSON, tabs may indent. */
const UNSEEN_CAUSES: [RegExp, string][] = [
  [/^ *\t+[\w-]/m, "YAML is indented with spaces, not tabs"],
  [/:\u00a0/, "a no-break space follows this colon; type a plain one"],
];

const SYNTAX_FAULTS: Record<string, string> = {
  MULTIPLE_DOCS: "the file must hold one document; remove this ---",
  RESOURCE_EXHAUSTION: `nested more than ${LIMITS.nesting} levels deep`,
};
