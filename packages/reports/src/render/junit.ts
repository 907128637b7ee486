import type { Check } from "../documents/check.js";
import type { Stamp, Verdict } from "../documents/envelope.js";
import { inertLine } from "../inert.js";
import type { Outline } from "./outline.js";

type Outcome = "failure" | "error" | "skipped" | "system-out";

/** A test case for each check. JUnit has no warnings, so one passes with its message unless warnings fail the run. */
export function renderJunit(document: Stamp & Verdict, { subject, reason }: Outline): string {
  const outcomeOf = ({ status }: Check): Outcome => {
    if (status === "fail" || (status === "warn" && document.fail_on_warn)) return "failure";
    return status === "skipped" ? "skipped" : "system-out";
  };
  // Dashboards track a test by its name, and one audit check can have several findings.
  const uses = new Map<string, number>();
  function nameOf({ gate }: Check): string {
    const use = (uses.get(gate) ?? 0) + 1;
    uses.set(gate, use);
    return use === 1 ? gate : `${gate} (${use})`;
  }
  const cases = document.checks.map((check) => ({
    name: nameOf(check),
    outcome: outcomeOf(check),
    message: check.status === "warn" ? `WARN: ${check.message}` : check.message,
  }));
  // A dashboard must not show green for a run that has no verdict.
  if (document.status === "partial") cases.push({ name: "verdict", outcome: "skipped", message: reason });
  if (document.exit_code === 2) cases.push({ name: "verdict", outcome: "error", message: reason });

  const count = (outcome: Outcome) => cases.filter((testCase) => testCase.outcome === outcome).length;
  const totals = `tests="${cases.length}" failures="${count("failure")}" errors="${count("error")}"`;
  const timestamp = document.created_at.slice(0, 19);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="decguard" ${totals}>`,
    `  <testsuite name="${xml(subject)}" ${totals} skipped="${count("skipped")}" timestamp="${timestamp}">`,
    ...cases.flatMap(({ name, outcome, message }) => [
      `    <testcase classname="decguard.${xml(subject)}" name="${xml(name)}">`,
      `      <${outcome}${outcome === "system-out" ? "" : ` message="${xml(message)}"`}>${xml(message)}</${outcome}>`,
      "    </testcase>",
    ]),
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

function xml(text: string): string {
  return inertLine(text).replace(/[&<>"]/g, (char) => ENTITIES[char] ?? char);
}
