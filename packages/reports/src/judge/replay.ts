import type { ReplayOutcome } from "@decguard/fuzz/internal";
import type { Check } from "../documents/check.js";
import { envelope } from "../documents/envelope.js";
import type { ReplayEvidence, ReplayReport } from "../documents/replay.js";

export function judgeReplay(evidence: ReplayEvidence): ReplayReport {
  const { replay_version, source, contract, backend, personal_data } = evidence;
  const outcomes = evidence.outcomes.map((outcome) => ({
    ...outcome,
    reproduced: outcome.full.failed || outcome.reduced?.failed === true,
  }));
  const incomplete = outcomes.some(({ error }) => error);
  return {
    replay_version,
    ...envelope(evidence, outcomes.map(outcomeCheck), { incomplete }),
    contract_changed: contract.hash !== source.contract.hash,
    source,
    contract,
    backend,
    personal_data,
    outcomes,
  };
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
