import { isObject } from "@decguard/contracts/internal";
import {
  auditEvidenceSchema,
  auditReportSchema,
  type CaseResult,
  calibrationEvidenceSchema,
  calibrationReportSchema,
  caseResultSchema,
  compareEvidenceSchema,
  compareSchema,
  diffEvidenceSchema,
  diffSchema,
  judgeAudit,
  judgeCalibration,
  judgeCompare,
  judgeDiff,
  judgeProduction,
  judgeReplay,
  judgeRun,
  judgeTest,
  judgeThreshold,
  mergePartials,
  mergeShards,
  productionEvidenceSchema,
  productionReportSchema,
  rejudgeDiff,
  rejudgeProduction,
  rejudgeTest,
  replayEvidenceSchema,
  replaySchema,
  runEvidenceSchema,
  runSchema,
  testEvidenceSchema,
  testReportSchema,
  thresholdEvidenceSchema,
  thresholdSchema,
  verifyTallies,
} from "@decguard/judge/internal";
import { VIEWS } from "@decguard/views/internal";
import type { z } from "zod";
import { defineKind, type Kind } from "./kind.js";
import { checkRun, checkTest } from "./verify/results.js";

/** Every kind of stored document. Types, verification, merging, views and `schemas/` all come from this table. */
export const KINDS = {
  test: defineKind({
    versionKey: "report_version",
    noun: "a test report",
    schema: testReportSchema,
    evidence: testEvidenceSchema,
    rows: { field: "results", schema: caseResultSchema satisfies z.ZodType<CaseResult, CaseResult> },
    check: checkTest,
    judge: judgeTest,
    rejudge: rejudgeTest,
    merge: mergeShards,
    view: VIEWS.test,
  }),
  check: defineKind({
    versionKey: "check_version",
    noun: "a production report",
    schema: productionReportSchema,
    evidence: productionEvidenceSchema,
    check: (evidence, name) => void verifyTallies(evidence, name),
    judge: judgeProduction,
    rejudge: rejudgeProduction,
    merge: mergePartials,
    view: VIEWS.check,
  }),
  diff: defineKind({
    versionKey: "diff_version",
    noun: "a diff",
    schema: diffSchema,
    evidence: diffEvidenceSchema,
    judge: judgeDiff,
    rejudge: rejudgeDiff,
    view: VIEWS.diff,
  }),
  compare: defineKind({
    versionKey: "compare_version",
    noun: "a comparison",
    schema: compareSchema,
    evidence: compareEvidenceSchema,
    judge: judgeCompare,
    view: VIEWS.compare,
  }),
  replay: defineKind({
    versionKey: "replay_version",
    noun: "a replay",
    schema: replaySchema,
    evidence: replayEvidenceSchema,
    judge: judgeReplay,
    view: VIEWS.replay,
  }),
  audit: defineKind({
    versionKey: "audit_version",
    noun: "an audit",
    schema: auditReportSchema,
    evidence: auditEvidenceSchema,
    judge: judgeAudit,
    view: VIEWS.audit,
  }),
  threshold: defineKind({
    versionKey: "threshold_version",
    noun: "a threshold",
    schema: thresholdSchema,
    evidence: thresholdEvidenceSchema,
    judge: judgeThreshold,
    view: VIEWS.threshold,
  }),
  calibrate: defineKind({
    versionKey: "calibration_version",
    noun: "a calibration",
    schema: calibrationReportSchema,
    evidence: calibrationEvidenceSchema,
    judge: judgeCalibration,
    view: VIEWS.calibrate,
  }),
  run: defineKind({
    versionKey: "run_version",
    noun: "a routed decision",
    schema: runSchema,
    evidence: runEvidenceSchema,
    check: checkRun,
    judge: judgeRun,
    view: VIEWS.run,
  }),
};

/** The kinds of document, named for the commands that make them. Later releases add to these. */
export type DocumentKind = keyof typeof KINDS;

/** The document of one kind: `DocumentOf<"diff">` is a `DiffReport`. */
export type DocumentOf<Name extends DocumentKind> = ReturnType<(typeof KINDS)[Name]["judge"]>;

/** Anything that DecGuard stores. `isDocumentKind` tells which kind it is. */
export type Document = DocumentOf<DocumentKind>;

/** A document of a kind whose parts can be merged. */
type Merged = Awaited<ReturnType<NonNullable<(typeof KINDS)[DocumentKind]["merge"]>>>;

export type AnyKind = Kind<Document, Merged>;

export const ALL_KINDS: readonly AnyKind[] = Object.values(KINDS);

/** The kind that some JSON claims to be of, if it is one that this release knows. */
export function findKind(stored: unknown): AnyKind | undefined {
  return ALL_KINDS.find(({ versionKey }) => isObject(stored) && versionKey in stored);
}

export function kindOf(document: Document): AnyKind {
  const kind = findKind(document);
  if (!kind) throw new TypeError("this is not a DecGuard document: it has no version key");
  return kind;
}

/** Whether a document is of this kind. A fuzz report is of the kind `test`. */
export function isDocumentKind<Name extends DocumentKind>(
  document: Document,
  kind: Name,
): document is DocumentOf<Name> {
  return KINDS[kind].versionKey in document;
}
