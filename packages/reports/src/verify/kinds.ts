import { below, type Issue } from "@decguard/contracts/internal";
import { resultsIn } from "@decguard/fuzz/internal";
import { checkRoutes } from "@decguard/policy/internal";
import type { z } from "zod";
import { auditEvidenceSchema, auditReportSchema } from "../documents/audit.js";
import { runEvidenceSchema, runSchema } from "../documents/decision-run.js";
import { diffEvidenceSchema, diffSchema } from "../documents/diff.js";
import type { Document } from "../documents/document.js";
import { productionEvidenceSchema, productionReportSchema } from "../documents/production.js";
import { replayEvidenceSchema, replaySchema } from "../documents/replay.js";
import { type TestEvidence, testEvidenceSchema, testReportSchema } from "../documents/test-report.js";
import { thresholdEvidenceSchema, thresholdSchema } from "../documents/threshold.js";
import { judgeAudit } from "../judge/audit.js";
import { judgeRun } from "../judge/decision-run.js";
import { judgeDiff } from "../judge/diff.js";
import { judgeProduction, verifyTallies } from "../judge/production.js";
import { judgeReplay } from "../judge/replay.js";
import { judgeTest } from "../judge/test.js";
import { judgeThreshold } from "../judge/threshold.js";
import { checkCases, checkResult } from "./results.js";

export interface Kind<Evidence extends object = object> {
  /** What messages call it. */
  noun: string;
  /** The whole document, for its JSON Schema. */
  schema: z.ZodType;
  /** The fields that the rest is derived from. */
  evidence: z.ZodType<Evidence>;
  /** What the schema cannot see. */
  check?(evidence: Evidence, name: string): Issue | undefined;
  judge(evidence: Evidence): Document;
}

const kind = <Evidence extends object>(entry: Kind<Evidence>): Kind => entry;

/** Each stored format, by the key that holds its version. */
export const KINDS: Record<string, Kind> = {
  report_version: kind({
    noun: "a test report",
    schema: testReportSchema,
    evidence: testEvidenceSchema,
    check: checkTest,
    judge: judgeTest,
  }),
  diff_version: kind({ noun: "a diff", schema: diffSchema, evidence: diffEvidenceSchema, judge: judgeDiff }),
  replay_version: kind({ noun: "a replay", schema: replaySchema, evidence: replayEvidenceSchema, judge: judgeReplay }),
  check_version: kind({
    noun: "a production report",
    schema: productionReportSchema,
    evidence: productionEvidenceSchema,
    check: (evidence, name) => void verifyTallies(evidence, name),
    judge: judgeProduction,
  }),
  audit_version: kind({
    noun: "an audit",
    schema: auditReportSchema,
    evidence: auditEvidenceSchema,
    judge: judgeAudit,
  }),
  threshold_version: kind({
    noun: "a threshold",
    schema: thresholdSchema,
    evidence: thresholdEvidenceSchema,
    judge: judgeThreshold,
  }),
  run_version: kind({
    noun: "a routed decision",
    schema: runSchema,
    evidence: runEvidenceSchema,
    check: ({ result, contract, probability_tolerance }) =>
      under("result", checkResult(result, contract, probability_tolerance)),
    judge: judgeRun,
  }),
};

const under = (key: string, issue: Issue | undefined) => issue && below([key], [issue])[0];

function checkTest({ contract, evaluation, policy, shard, results, properties }: TestEvidence): Issue | undefined {
  const tolerance = evaluation.probability_tolerance;
  const [badRoute] = policy ? below(["policy", "routes"], checkRoutes(policy.routes, contract.labels)) : [];
  if (badRoute) return badRoute;
  if (shard && shard.positions.length !== results.length) {
    return { path: ["shard", "positions"], message: "must have an entry for each result" };
  }
  for (const [result, path] of properties ? resultsIn(properties) : []) {
    const issue = checkResult(result, contract, tolerance);
    if (issue) return { path: ["properties", ...path, ...issue.path], message: issue.message };
  }
  return checkCases(results, contract, tolerance);
}
