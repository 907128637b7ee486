import { existsSync } from "node:fs";
import { DecGuardError } from "@decguard/contracts";
import { optionName } from "@decguard/contracts/internal";
import { casesAsked, type RejudgeContext, type Run } from "@decguard/judge/internal";
import { type Document, isDocumentKind, type TestReport } from "@decguard/reports";
import { findKind, kindOf, readJson, verifyDocument } from "@decguard/reports/internal";
import { auditStored } from "../golden-audit.js";
import { usageError } from "../option-schema.js";
import type { DocumentOptions } from "../options.js";
import { noteSharedIdsInReport } from "../shared-ids.js";
import { stamp } from "./output.js";

/** Reads the one document in a file, or takes one that is at hand, and verifies it. */
export async function openDocument(
  source: string | Document,
  options: DocumentOptions,
  { onlyToRead = false } = {},
): Promise<Document> {
  if (typeof source !== "string") return verify(source, nameOf(source), options);
  const [stored, ...more] = await readJson(source, { onlyToRead });
  if (more.length > 0) {
    const advice = findKind(stored) ? "holds several reports; decguard merge adds them up" : "is not a DecGuard report";
    throw new DecGuardError("report", `${source} ${advice}`);
  }
  return verify(stored, source, options);
}

export function verify(stored: unknown, name: string, options: DocumentOptions): Document {
  const { onNotice } = options;
  const fresh = verifyDocument(stored, { name, release: stamp(options).decguard_version, onNotice });
  noteSharedIdsInReport(stored, fresh, name, onNotice);
  return fresh;
}

export function rejudgeContext(options: DocumentOptions): RejudgeContext {
  return {
    stamp: stamp(options),
    audit: (loaded, settings, results) => auditStored(loaded, settings, results, options),
  };
}

export const nameOf = (source: string | Document) => (typeof source === "string" ? source : "the report");

export function wrongKind(name: string, document: Document, wanted: string): DecGuardError {
  return new DecGuardError("report", `${name} is ${kindOf(document).noun}, and this takes ${wanted}`);
}

export function requireWholeReport(name: string, document: Document, { mayHaveStopped = false } = {}): void {
  if (document.status === "partial") {
    throw new DecGuardError("report", `${name} is only a part; run decguard merge first`);
  }
  // Its last answers are the ones that made it stop, so they are no fair sample for any other question.
  if (!mayHaveStopped && isDocumentKind(document, "test") && document.until_sure) {
    const stopped = `${name} stopped early, after ${casesAsked(document.results, document.until_sure)}`;
    const advice = `test again without ${optionName("untilSure")}`;
    throw new DecGuardError("report", `${stopped}, and speaks only for its gates; ${advice}`);
  }
}

/** A whole test or fuzz report, whose rows must not be changed. A caller that gives `mayHaveStopped` judges for itself what an early stop means. */
export async function openRun(
  source: string | TestReport,
  options: DocumentOptions,
  { mayHaveStopped = false } = {},
): Promise<Run> {
  const report = await openDocument(source, options, { onlyToRead: true });
  if (!isDocumentKind(report, "test")) throw wrongKind(nameOf(source), report, "a report from decguard test or fuzz");
  requireWholeReport(nameOf(source), report, { mayHaveStopped });
  return { report, path: typeof source === "string" ? source : null };
}

/** The path of the contract that a report was made with. */
export function recordedContract({ contract: { path } }: { contract: { path: string | null } }): string {
  if (path !== null && existsSync(path)) return path;
  const why = path === null ? "was built in code" : `${path} is not found from this folder`;
  throw usageError(`the report's contract ${why}; name it with ${optionName("contract")}`);
}
