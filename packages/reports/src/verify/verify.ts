import { DecGuardError } from "@decguard/contracts";
import {
  formatIssue,
  type Issue,
  isDecGuardError,
  isObject,
  messageOf,
  parseWith,
  quote,
  valueAt,
} from "@decguard/contracts/internal";
import { JUDGE_VERSION } from "@decguard/judge/internal";
import { type AnyKind, type Document, findKind } from "../kinds.js";
import { firstDifference, UNKNOWN_FIELD } from "./difference.js";
import { additionsIn, isLaterRelease, unknownVersionKey } from "./newer.js";
import { isFromPython, readPythonReport } from "./python.js";

/** What no change to a formula can alter, and so what even an older report must have right. */
const COUNTED = [
  ["dataset"],
  ["metrics", "counts", "total"],
  ["metrics", "counts", "decided"],
  ["metrics", "counts", "errored"],
  ["metrics", "counts", "labeled"],
];

const MOST_ISSUES = 20;

interface Reader {
  /** What messages call the document. */
  name: string;
  /** The version of the DecGuard that is reading. */
  release: string;
  onNotice?(notice: string): void;
}

/**
 * Derives a stored document again from its evidence, and throws at the first field that differs. This finds corruption
 * and casual edits. It is no signature: whoever can write the file can write consistent evidence.
 */
export function verifyDocument(stored: unknown, { name, release, onNotice }: Reader): Document {
  if (isFromPython(stored)) return readPythonReport(stored, name, onNotice);
  const kind = findKind(stored);
  const key = kind?.versionKey ?? unknownVersionKey(stored);
  if (!isObject(stored) || !key) throw refusal(`${name} is not a DecGuard report`);
  const { judge_version: judged, decguard_version: writer } = stored;
  if (!kind || stored[key] !== "1" || (typeof judged === "number" && judged > JUDGE_VERSION)) {
    const versions = `${key} ${quote(stored[key])}, judge_version ${quote(judged)}`;
    throw refusal(`${name} is in a format that this release does not know (${versions}); upgrade DecGuard`);
  }

  const older = Number.isInteger(judged) && Number(judged) >= 0 && Number(judged) < JUDGE_VERSION;
  let fresh: Document;
  try {
    fresh = derive(stored, kind, name, older);
  } catch (damage) {
    // An older judge's derived fields may be ones that have since been dropped, so only its evidence is looked at.
    const additions = additionsIn(stored, older ? kind.evidence : kind.schema);
    if (isLaterRelease(writer, release)) {
      throw refusal(
        `${name} is from release ${quote(writer)}, and ${release} cannot verify it; upgrade DecGuard`,
        additions,
      );
    }
    if (additions.length === 0) throw damage;
    throw tooNew(name, additions);
  }
  if (older) {
    const change =
      stored.status === fresh.status ? "is the same" : `changed from ${quote(stored.status)} to "${fresh.status}"`;
    onNotice?.(`${name} was judged by an older release; judged afresh, its status ${change}`);
  }
  return fresh;
}

/** The document that the stored evidence gives. Throws unless it is the stored one. */
function derive(stored: Record<string, unknown>, kind: AnyKind, name: string, countsOnly: boolean): Document {
  const damaged = (issues: Issue[]) => refusal(`${name} is damaged or was edited`, issues);
  const { value: evidence, issues } = parseEvidence(stored, kind);
  if (issues) throw damaged(issues);
  let fresh: Document;
  try {
    const unsound = kind.check?.(evidence, name);
    if (unsound) throw damaged([unsound]);
    fresh = kind.judge(evidence);
  } catch (error) {
    if (isDecGuardError(error) && error.message.startsWith(name)) throw error;
    throw damaged([{ path: [], message: messageOf(error) }]);
  }

  const withDefaults = { ...stored, ...evidence };
  for (const path of countsOnly ? COUNTED : [[]]) {
    const difference = firstDifference(
      verdictLast(valueAt(withDefaults, path)),
      verdictLast(valueAt(fresh, path)),
      path,
    );
    // A release can add a metric without a new format, so the schema lets any figure through.
    if (difference?.message === UNKNOWN_FIELD && difference.path[0] === "metrics") throw tooNew(name, [difference]);
    if (difference) throw damaged([difference]);
  }
  return fresh;
}

function parseEvidence(stored: Record<string, unknown>, { evidence, rows }: AnyKind) {
  const list = rows && stored[rows.field];
  const isSound = rows && Array.isArray(list) && list.every((row) => rows.schema.safeParse(row).success);
  if (!isSound) return parseWith(evidence, stored);
  const rest = parseWith(evidence, { ...stored, [rows.field]: [] });
  return rest.issues ? rest : { value: { ...rest.value, [rows.field]: list } };
}

function refusal(reason: string, issues: readonly Issue[] = []): DecGuardError {
  return new DecGuardError("report", [reason, ...issues.slice(0, MOST_ISSUES).map(formatIssue)].join("\n  "));
}

function tooNew(name: string, additions: readonly Issue[]): DecGuardError {
  return refusal(`${name} holds something that this release does not know; upgrade DecGuard`, additions);
}

/** A verdict that differs usually follows from another field that does, which is the one to name. */
function verdictLast(document: unknown): unknown {
  if (!isObject(document) || !("exit_code" in document)) return document;
  const { checks, status, exit_code, ...rest } = document;
  return { ...rest, checks, status, exit_code };
}
