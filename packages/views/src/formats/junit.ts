import type { Check } from "@decguard/judge/internal";
import { inertLine } from "../inert.js";
import { maskFor } from "../mask.js";
import { outlineOf } from "../outline/outline-of.js";
import type { Shown } from "../view.js";

type Outcome = "failure" | "error" | "skipped" | "system-out";

/** Dashboards require a duration, and a check only reads evidence that is already there. */
const TIME = 'time="0"';

interface Suite {
  subject: string;
  timestamp: string;
  /** What was run, on what. */
  facts: string[];
  cases: { name: string; outcome: Outcome; message: string }[];
}

/** A test case for each check. JUnit has no warnings, so one passes with its message unless warnings fail the run. */
export function suiteOf(shown: Shown): Suite {
  const { document } = shown;
  const { subject, extent, reason, facts, findings = [] } = outlineOf(shown, 0);
  const mask = maskFor(document);
  const outcomeOf = ({ status }: Check): Outcome => {
    if (status === "fail" || (status === "warn" && document.fail_on_warn)) return "failure";
    return status === "skipped" ? "skipped" : "system-out";
  };
  // Dashboards track a test by its name, and one audit check can have several findings.
  const uses = new Map<string, number>();
  function nameOf(gate: string): string {
    const use = (uses.get(gate) ?? 0) + 1;
    uses.set(gate, use);
    return use === 1 ? gate : `${gate} (${use})`;
  }
  const cases = document.checks.map((check) => ({
    name: nameOf(mask(check.gate)),
    outcome: outcomeOf(check),
    message: (check.status === "warn" ? "WARN: " : "") + mask(check.message),
  }));
  if (extent) cases.unshift({ name: "cases", outcome: "system-out", message: `stopped early, after ${extent}` });
  // A dashboard must not show green for a run that has no verdict.
  if (document.status === "partial") cases.push({ name: "verdict", outcome: "skipped", message: reason });
  if (document.exit_code === 2) cases.push({ name: "verdict", outcome: "error", message: reason });
  // Some dashboards take a suite with no tests for a broken run.
  if (cases.length === 0) cases.push({ name: "verdict", outcome: "system-out", message: reason });
  return { subject, timestamp: document.created_at.slice(0, 19), facts: [...facts, ...findings], cases };
}

/** For a run that ended with no document at all. */
export function errorSuite(message: string): Omit<Suite, "subject"> {
  return {
    timestamp: new Date().toISOString().slice(0, 19),
    facts: [],
    cases: [{ name: "verdict", outcome: "error", message }],
  };
}

export function junitOf(suites: readonly Suite[]): string {
  const lines = suites.flatMap(({ subject, timestamp, facts, cases }) => [
    `  <testsuite name="${xml(subject)}" ${totalsOf(cases)} skipped="${countOf(cases, "skipped")}" ${TIME} timestamp="${timestamp}">`,
    ...cases.flatMap(({ name, outcome, message }) => [
      `    <testcase classname="decguard.${xml(subject)}" name="${xml(name)}" ${TIME}>`,
      `      <${outcome}${outcome === "system-out" ? "" : ` message="${xml(message)}"`}>${xml(message)}</${outcome}>`,
      "    </testcase>",
    ]),
    ...(facts.length > 0 ? [`    <system-out>${facts.map(xml).join("\n")}</system-out>`] : []),
    "  </testsuite>",
  ]);
  const totals = totalsOf(suites.flatMap(({ cases }) => cases));
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="decguard" ${totals}>`,
    ...lines,
    "</testsuites>\n",
  ].join("\n");
}

const countOf = (cases: Suite["cases"], outcome: Outcome) => cases.filter((found) => found.outcome === outcome).length;

const totalsOf = (cases: Suite["cases"]) =>
  `tests="${cases.length}" failures="${countOf(cases, "failure")}" errors="${countOf(cases, "error")}"`;

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

function xml(text: string): string {
  return inertLine(text).replace(/[&<>"]/g, (char) => ENTITIES[char] ?? char);
}
