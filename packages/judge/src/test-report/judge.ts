import { answerOf } from "@decguard/backends/internal";
import { DecGuardError } from "@decguard/contracts";
import { type LoadedContract, PROPERTY_NAMES } from "@decguard/contracts/internal";
import { judgeProperties } from "@decguard/fuzz/internal";
import { contractInfo, envelope } from "../documents/envelope.js";
import type { CaseResult, TestEvidence, TestReport } from "../documents/test-report.js";
import { unmetSettingChecks } from "../gates/answer-shortfall.js";
import { standardsOf } from "../gates/basis.js";
import { answerCaveatChecks, replacedTimeoutChecks } from "../gates/caveats.js";
import { findingChecks } from "../gates/findings.js";
import { failure } from "../gates/plain-checks.js";
import { gapChecks } from "../origin/gaps.js";
import { caveatsOf } from "../runs/provenance.js";
import { goldenChecks } from "./golden-gates.js";
import { measure } from "./measure.js";
import { propertyChecks } from "./property-gates.js";
import { lookAt } from "./until-sure/look.js";
import { usageOfRun } from "./usage.js";

/** From evidence to a verdict. A fresh run, verification, `report --contract` and `merge` all come through here. */
export function judgeTest(evidence: TestEvidence): TestReport {
  const { report_version, mode, contract, shard, health, evaluation, requirements, warnings, policy, audit } = evidence;
  const { segment_requirements, segment_warnings, results, findings, extra_usage } = evidence;
  const { origin, gaps = [], first_audit, replaced_timeouts, until_sure } = evidence;
  const measured = measure(results, evidence);
  const { metrics } = measured;
  const properties =
    evidence.properties && judgeProperties(evidence.properties, { decision: contract, cases: results });
  const standards = standardsOf(evaluation, "case");
  const audited = findings && findingChecks(findings, evidence, standards);
  const golden = () => (until_sure ? lookAt(results, until_sure, evidence).checks : goldenChecks(measured, evidence));
  const checks = [
    ...(mode === "fuzz" ? [] : golden()),
    ...(properties ? propertyChecks(properties, evidence, standards) : []),
    ...(audited?.checks ?? []),
    ...unmetSettingChecks(evidence),
  ];
  if (audit && !findings && mode !== "fuzz") checks.push(failure("audit", "the run had no audit; test it again"));
  const hasPropertyGap = gaps.some(({ gate }) => PROPERTY_NAMES.some((name) => name === gate));
  if (checks.every(({ status }) => status === "skipped") && !hasPropertyGap) {
    checks.push(failure("properties", "no property was checked"));
  }
  checks.push(
    ...replacedTimeoutChecks(evidence, checks),
    ...gapChecks(gaps),
    ...answerCaveatChecks(caveatsOf(evidence)),
  );

  const usage = usageOfRun(evidence);
  const [served, ...others] = usage.model_versions;
  const model_version = evidence.backend.model_version ?? (others.length === 0 ? (served?.version ?? null) : null);
  return {
    report_version,
    ...envelope(evidence, shard ? "partial" : checks, audited),
    mode,
    contract,
    dataset: { ...evidence.dataset, n_cases: metrics.counts.total, n_labeled: metrics.counts.labeled },
    shard,
    ...(until_sure && { until_sure }),
    backend: { ...evidence.backend, model_version },
    ...(origin && { origin }),
    ...(gaps.length > 0 && { gaps }),
    health,
    usage,
    extra_usage,
    ...(evidence.cache && { cache: evidence.cache }),
    ...(replaced_timeouts ? { replaced_timeouts } : {}),
    evaluation,
    requirements,
    warnings,
    segment_requirements,
    segment_warnings,
    policy,
    audit,
    metrics,
    ...(findings && { findings }),
    ...(first_audit && { first_audit }),
    failures: results.flatMap(failureOf),
    results,
    ...(properties && { properties }),
  };
}

function failureOf(row: CaseResult): TestReport["failures"] {
  const { case_id, expected, error } = row;
  const answer = answerOf(row);
  if (!answer) return [{ case_id, kind: "error", expected, selected: null, confidence: null, error: error ?? null }];
  const { selected, confidence } = answer;
  if (expected === null || expected === selected) return [];
  return [{ case_id, kind: "wrong", expected, selected, confidence, error: null }];
}

/** What a test report keeps of its contract. */
export function testSettings(loaded: LoadedContract) {
  const {
    evaluation,
    requirements,
    warnings,
    segment_requirements,
    segment_warnings,
    policy = null,
    audit = null,
  } = loaded.contract;
  return {
    contract: contractInfo(loaded),
    evaluation,
    requirements,
    warnings,
    segment_requirements,
    segment_warnings,
    policy,
    audit,
  };
}

/** A run in which every case failed says nothing of the model, so it gets no verdict. */
export function requireAnyAnswer(results: readonly Pick<CaseResult, "error">[]): void {
  const error = results[0]?.error;
  if (error && results.every((row) => row.error)) {
    throw new DecGuardError("backend", `every case failed, the first as ${error.kind}: ${error.message}`);
  }
}
