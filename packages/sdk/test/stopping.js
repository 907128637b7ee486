// Simulates `--until-sure` on a known population, for the tests and for tools/bench/until-sure.js.
import { askingOrder, lookAt, looksBefore } from "@decguard/judge/internal";
import { CallableBackend, runTest } from "@decguard/sdk";

/** `size` cases and a model that gets the first `right` of them right. Returns a function that runs a test on them. */
export function population(size, right) {
  const dataset = Array.from({ length: size }, (_, n) => ({
    id: `c${n}`,
    input: `case ${n}`,
    expected: n < right ? "yes" : "no",
  }));
  return (sections, options = {}) => {
    const contract = { schema_version: "0.1", decision: { name: "simulated", type: "choice", options: ["yes", "no"] } };
    const backend = new CallableBackend(() => ({ yes: 0.9, no: 0.1 }), { model: "simulated" });
    return runTest({ ...contract, ...sections }, { dataset, backend, ...options });
  };
}

/** Where a run with this seed stops, and whether it passes. It takes the answers from the report of the full run. */
export function stopOf(full, seed) {
  const cases = full.results.map((result) => ({ id: result.case_id, result }));
  const order = askingOrder(cases, seed).map(({ result }) => result);
  for (const asked of looksBefore(order.length)) {
    const { checks, doubt } = lookAt(order.slice(0, asked), { of: order.length, seed, segments: [] }, full);
    if (!doubt) return { asked, passed: checks.every(({ status }) => status !== "fail") };
  }
  return { asked: order.length, passed: full.status !== "fail" };
}

/** The share of the seeds from 1 to `runs` whose verdict is not that of the full run. */
export function errorRate(full, runs) {
  const stops = Array.from({ length: runs }, (_, index) => stopOf(full, index + 1));
  return stops.filter(({ passed }) => passed !== (full.status !== "fail")).length / runs;
}

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
