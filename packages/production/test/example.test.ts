import { fileURLToPath } from "node:url";
import { loadContract } from "@decguard/contracts/internal";
import { readRecords } from "@decguard/production/internal";
import { expect, test } from "vitest";
import { figuresOf } from "./support.js";

const example = (name) => fileURLToPath(new URL(`../../../examples/production/${name}`, import.meta.url));

test.each([
  ["healthy.jsonl", []],
  ["drifted.jsonl", ["it"]],
])("the example's %s holds overall, and falls short in %j", async (log, short) => {
  const { contract, decision } = await loadContract(example("decguard.yaml"));
  const { requirements, segment_requirements } = contract.production;
  const { tallies } = await readRecords([example(log)], { ...contract, decision });
  const { metrics, segments } = figuresOf(tallies);
  expect(metrics.outcomes.accuracy).toBeGreaterThan(requirements.min_accuracy);
  expect(metrics.calibration.ece).toBeLessThan(requirements.max_ece);
  const failing = segments.filter((group) => group.metrics.outcomes.accuracy < segment_requirements.min_accuracy);
  expect(failing.map(({ value }) => value)).toEqual(short);
});
