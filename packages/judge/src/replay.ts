import { constantInReplay, type ReplayOutcome } from "@decguard/fuzz/internal";
import type { Check } from "./documents/check.js";
import { envelope } from "./documents/envelope.js";
import type { ReplayEvidence, ReplayReport } from "./documents/replay.js";
import type { TestReport } from "./documents/test-report.js";
import { constantModelCheck } from "./gates/constant-model.js";
import { warning } from "./gates/plain-checks.js";

export function judgeReplay(evidence: ReplayEvidence): ReplayReport {
  const { replay_version, source, contract, backend, not_replayed, personal_data } = evidence;
  const outcomes = evidence.outcomes.map((outcome) => ({
    ...outcome,
    reproduced: outcome.full.failed || outcome.reduced?.failed === true,
  }));
  const incomplete = outcomes.some(({ error }) => error);
  const checks = [...outcomes.map(outcomeCheck), ...(not_replayed ?? []).map(untriedCheck)];
  const constant = constantInReplay(outcomes);
  if (constant) checks.push(constantModelCheck(constant, "replayed case"));
  return {
    replay_version,
    ...envelope(evidence, checks, { incomplete }),
    contract_changed: contract.hash !== source.contract.hash,
    source,
    contract,
    backend,
    personal_data,
    outcomes,
    ...(not_replayed && { not_replayed }),
  };
}

type Untried = Pick<Check, "gate" | "message">;

/** The failed checks of a report whose cause may last even when every pair that is asked again passes. */
export function beyondReplay({ checks, results, properties, evaluation }: TestReport): Untried[] {
  const { pairs = [], summaries = [] } = properties ?? {};
  const ran = new Set(summaries.map(({ property }) => property));
  const unanswered = pairs.filter(({ error, property }) => error && ran.has(property));
  const askedAgain = new Set(unanswered.map(({ case_id }) => case_id));

  function isReplayed({ gate, value, basis }: Check): boolean {
    if (gate === "max_error_rate") return results.every(({ case_id, error }) => !error || askedAgain.has(case_id));
    const summary = summaries.find(({ property }) => gate.startsWith(`${property}.max_`));
    if (!summary || summary.outdated) return false;
    // What else fails a property's check is a lack of pairs, which only answers to the unanswered ones can mend.
    const hadEnough = typeof value === "number" && (basis?.n ?? 0) >= (evaluation.min_evidence ?? 0);
    return hadEnough || summary.errored > 0;
  }
  return checks
    .filter((check) => check.status === "fail" && !isReplayed(check))
    .map(({ gate, message }) => ({ gate, message }));
}

function untriedCheck({ gate, message }: Untried): Check {
  return warning(gate, `failed in the report, and only a new run can try it: ${message}`);
}

function outcomeCheck({ id, reproduced, regenerated, error, full, reduced }: ReplayOutcome): Check {
  let status: Check["status"] = "fail";
  let message = `the backend could not answer (${error?.kind}): ${error?.message}`;
  if (reproduced) {
    const which =
      !reduced || full.failed === reduced.failed ? "" : `, but only ${full.failed ? "in full" : "when shrunk"}`;
    message = `still fails${which}`;
  } else if (!error) {
    status = regenerated === false || full.flaky ? "warn" : "pass";
    message = full.flaky ? "failed once more, but not on repeats" : "no longer fails";
  }
  if (regenerated === false) message += "; the seed no longer gives this pair";
  return { gate: id, level: "requirement", status, message };
}
