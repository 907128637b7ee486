import { defaultChecks, ModelGate } from "@decguard/audit";
import { auditSchema } from "@decguard/contracts/internal";
import { randomStream } from "@decguard/metrics/internal";
import { expect } from "vitest";

export const times = (count, make) => Array.from({ length: count }, (_, row) => make(row));
export const settingsOf = (section = {}) => auditSchema.parse({ include_plugins: false, ...section });

export function draws(...seed) {
  const stream = randomStream(...seed);
  const uniform = () => stream.next();
  const normal = () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
  return { uniform, normal, pick: (items) => stream.pick(items), shuffle: (items) => stream.shuffle(items) };
}

/** The standard suite's findings. A check that broke fails the test, whatever else the test looks at. */
export async function audit(context, config = {}) {
  const { findings } = await new ModelGate({ checks: await defaultChecks({ includePlugins: false, ...config }) }).run(
    context,
  );
  expect(findings.filter(({ flag }) => flag === "CHECK_ERROR")).toEqual([]);
  return findings;
}

export async function findingOf(check, context, settings = {}, config = {}) {
  const findings = await audit(context, { only: [check], checks: { [check]: settings }, ...config });
  expect(findings).toHaveLength(1);
  return findings[0];
}

/** Rows of `{group, input, expected, predicted, p}` as a context. */
export function contextOf(rows, others = {}) {
  const column = (key) => (key in rows[0] ? rows.map((row) => row[key]) : undefined);
  return {
    inputs: column("input"),
    expected: column("expected"),
    predicted: column("predicted"),
    probabilities: column("p"),
    protected: "group" in rows[0] ? { group: column("group") } : undefined,
    ...others,
  };
}

/** A fair and calibrated binary model, on groups of these sizes. `change` plants a fault in a row. */
export function classRows(sizes, change = () => ({}), seed = 0) {
  const { uniform, normal, pick } = draws("classes", seed);
  return sizes.flatMap((size, index) =>
    times(size, () => {
      const p = uniform();
      const input = { income: 40 + 10 * normal(), region: pick(["north", "south", "east"]) };
      const row = { group: `g${index}`, input, p, expected: uniform() < p ? "yes" : "no" };
      return { ...row, ...change(row, uniform) };
    }),
  );
}

/** A fair and unbiased regression. */
export function amountRows(sizes, change = () => ({}), seed = 0) {
  const { uniform, normal } = draws("amounts", seed);
  return sizes.flatMap((size, index) =>
    times(size, () => {
      const predicted = 50 + 100 * uniform();
      const row = { group: `g${index}`, input: { size: normal() }, predicted, expected: predicted + 10 * normal() };
      return { ...row, ...change(row, uniform) };
    }),
  );
}
