import type { PropertyName } from "@decguard/contracts/internal";
import { type PropertiesBlock, type Target, targetsOf } from "@decguard/fuzz/internal";
import type { Check } from "../documents/check.js";
import type { CaseResult } from "../documents/test-report.js";
import { restingOn, type Standards } from "../gates/basis.js";
import { brokenAt } from "../gates/plain-checks.js";

/** A check for each thing that a property names and did not really try. One that was tried adds none. */
export function reachChecks(block: PropertiesBlock, cases: readonly CaseResult[], standards: Standards): Check[] {
  function targetCheck(property: PropertyName, target: Target): Check {
    const { setting, name, lacking } = target;
    const level = block.config[property]?.level ?? "requirement";
    const named = { gate: `${property}.${setting}`, level };
    if (!target.isSent) {
      const message = `not applicable: a change to ${name} is never sent to the backend`;
      return { ...named, status: "skipped", message };
    }
    const basis = { n: target.cases, of: cases.length };
    if (basis.n === 0) {
      const status = brokenAt(level);
      return { ...named, status, message: `${property} did not try ${name}: ${lacking}`, basis };
    }
    return restingOn(basis, { ...named, status: "pass", message: `${property} tried ${name}` }, standards);
  }

  // A property without an answered pair has failed already, and has said why.
  const ran = block.summaries.filter(({ evaluated }) => evaluated > 0).map(({ property }) => property);
  const checks = ran.flatMap((property) =>
    targetsOf(property, block, cases).map((target) => targetCheck(property, target)),
  );
  if (ran.includes("paraphrase") && block.config.paraphrase?.source.provider === "identity") checks.push(NOT_REWORDED);
  return checks.filter(({ status }) => status !== "pass");
}

const NOT_REWORDED: Check = {
  gate: "paraphrase.source",
  level: "warning",
  status: "warn",
  message:
    "the identity source sent each text again unchanged, so no other wording was tried; set properties.paraphrase.source",
};
