import { DecGuardError } from "@decguard/contracts";
import type { Document, TestReport } from "@decguard/reports";
import { kindOf, type Run, readJson, verifyDocument } from "@decguard/reports/internal";
import type { DocumentOptions } from "./options.js";

/** Reads the one document in a file, or takes one that is at hand, and verifies it. */
export async function openDocument(source: string | Document, { onNotice }: DocumentOptions): Promise<Document> {
  if (typeof source !== "string") return verifyDocument(source, "the report", onNotice);
  const [stored, ...more] = await readJson(source);
  if (more.length > 0) {
    const advice = kindOf(stored) ? "holds several reports; decguard merge adds them up" : "is not a DecGuard report";
    throw new DecGuardError("report", `${source} ${advice}`);
  }
  return verifyDocument(stored, source, onNotice);
}

export const nameOf = (source: string | Document) => (typeof source === "string" ? source : "the report");

export function wrongKind(name: string, document: Document, wanted: string): DecGuardError {
  return new DecGuardError("report", `${name} is ${kindOf(document)?.[1].noun}, and this takes ${wanted}`);
}

export function requireWholeReport(name: string, { status }: Document): void {
  if (status === "partial") throw new DecGuardError("report", `${name} is only a part; run decguard merge first`);
}

/** A whole test or fuzz report. */
export async function openRun(source: string | TestReport, options: DocumentOptions): Promise<Run> {
  const report = await openDocument(source, options);
  if (!("report_version" in report)) throw wrongKind(nameOf(source), report, "a report from decguard test or fuzz");
  requireWholeReport(nameOf(source), report);
  return { report, path: typeof source === "string" ? source : null };
}
