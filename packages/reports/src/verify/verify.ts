import { DecGuardError } from "@decguard/contracts";
import {
  formatIssue,
  type Issue,
  isDecGuardError,
  isObject,
  messageOf,
  parseWith,
  quote,
} from "@decguard/contracts/internal";
import type { Document } from "../documents/document.js";
import { JUDGE_VERSION, type Stamp } from "../documents/envelope.js";
import { firstDifference } from "./difference.js";
import { KINDS, type Kind } from "./kinds.js";

/** What no change to a formula can alter, and so what even an older report must have right. */
const COUNTED = [
  ["dataset"],
  ["metrics", "counts", "total"],
  ["metrics", "counts", "decided"],
  ["metrics", "counts", "errored"],
  ["metrics", "counts", "labeled"],
];

/**
 * Derives a stored document again from its evidence, and throws at the first field that differs. This finds corruption
 * and casual edits. It is no signature: whoever can write the file can write consistent evidence.
 */
export function verifyDocument(stored: unknown, name: string, onNotice?: (notice: string) => void): Document {
  const [key, kind] = kindOf(stored) ?? [];
  if (!isObject(stored) || !key || !kind) throw new DecGuardError("report", `${name} is not a DecGuard report`);
  const damaged = (...issues: Issue[]) => {
    const lines = issues.slice(0, 20).map(formatIssue);
    return new DecGuardError("report", [`${name} is damaged or was edited`, ...lines].join("\n  "));
  };
  const { judge_version: judged } = stored;
  if (stored[key] !== "1" || (typeof judged === "number" && judged > JUDGE_VERSION)) {
    const versions = `${key} ${quote(stored[key])}, judge_version ${quote(judged)}`;
    throw new DecGuardError(
      "report",
      `${name} is in a format that this release does not know (${versions}); upgrade DecGuard`,
    );
  }

  const { value: evidence, issues } = parseWith(kind.evidence, stored);
  if (issues) throw damaged(...issues);
  let fresh: Document;
  try {
    const unsound = kind.check?.(evidence, name);
    if (unsound) throw damaged(unsound);
    fresh = kind.judge(evidence);
  } catch (error) {
    if (isDecGuardError(error) && error.message.startsWith(name)) throw error;
    throw damaged({ path: [], message: messageOf(error) });
  }

  const older = Number.isInteger(judged) && Number(judged) >= 0 && Number(judged) < JUDGE_VERSION;
  const read = { ...stored, ...evidence };
  for (const path of older ? COUNTED : [[]]) {
    const at = (document: unknown) =>
      path.reduce((value, step) => (isObject(value) ? value[step] : undefined), document);
    const difference = firstDifference(verdictLast(at(read)), verdictLast(at(fresh)), path);
    if (difference) throw damaged(difference);
  }
  if (older) {
    const change =
      stored.status === fresh.status ? "is the same" : `changed from ${quote(stored.status)} to "${fresh.status}"`;
    onNotice?.(`${name} was judged by an older release; judged afresh, its status ${change}`);
  }
  return fresh;
}

/** A verdict that differs usually follows from another field that does, which is the one to name. */
function verdictLast(document: unknown): unknown {
  if (!isObject(document) || !("exit_code" in document)) return document;
  const { checks, status, exit_code, ...rest } = document;
  return { ...rest, checks, status, exit_code };
}

export function kindOf(document: unknown): [key: string, kind: Kind] | undefined {
  return Object.entries(KINDS).find(([key]) => isObject(document) && key in document);
}

/** The document with the exit code that `failOnWarn` gives it. */
export function withFailOnWarn<D extends Document>(document: D, failOnWarn: Stamp["fail_on_warn"]): D {
  const exit_code = document.status === "warn" ? Number(failOnWarn) : document.exit_code;
  return { ...document, fail_on_warn: failOnWarn, exit_code };
}
