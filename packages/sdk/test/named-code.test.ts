import { exportPolicy, runCompare, runTest, validateContract } from "@decguard/sdk";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { folder } from "../../../test/support/folder.js";
import { contract, TEAMS, view } from "../../../test/support/models.js";

const dataset = Array.from({ length: 200 }, (_, n) => ({ id: `c${n}`, input: `text ${n}`, expected: TEAMS[n % 3] }));
const backend = { provider: "mock" };
const backends = { large: { provider: "own_code" } };

/** A module that is always right, with a confidence that varies. */
const moduleFile = () =>
  folder({
    "model.mjs": `export default ({ input, decision: { labels } }) => {
      const n = Number(input.slice(5));
      const doubt = n / 1000;
      return Object.fromEntries(labels.map((label, i) => [label, i === n % 3 ? 1 - doubt : doubt / 2]));
    };`,
  })("model.mjs");

test("code that the contract has a name for runs under that name, with that name's calibration", async () => {
  const named = contract({
    backend,
    backends,
    calibration: { default: { temperature: 9 }, large: { temperature: 2 } },
  });
  await validateContract(named);
  const report = await runTest(named, { dataset, backend: "large", module: moduleFile() });
  expect(report.backend).toMatchObject({ name: "large", provider: "module" });
  expect(report.contract.calibration).toEqual({ temperature: 2 });
  await expect(runTest(named, { dataset, backend: "large" })).rejects.toThrow("large is your own code");
  await expect(runTest(named, { dataset, backend: "default", module: moduleFile() })).rejects.toThrow(
    "each name the model",
  );
});

test("own_code has no settings, and is not for the default backend", async () => {
  const withCommand = contract({ backends: { large: { provider: "own_code", command: "python model.py" } } });
  await expect(validateContract(withCommand)).rejects.toThrow("own_code has no settings");
  await expect(validateContract(contract({ backend: backends.large }))).rejects.toThrow("leave backend out");
});

test("a cascade that ends in code is printed with the lines that declare it", async () => {
  const plain = contract({ backend });
  const runs = [await runTest(plain, { dataset }), await runTest(plain, { dataset, module: moduleFile() })];
  const found = await runCompare(runs, { maxError: 0.3 });
  const snippets = [...(await view(found, "markdown")).matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => text);
  const pasted = { ...plain, ...parse(snippets.find((text) => text.includes("after_fallback"))) };
  expect((await exportPolicy(pasted)).spec.policy).toEqual(found.cascades[0].policy);
  const again = await runCompare(runs, { maxError: 0.3, contract: pasted });
  expect(again.contract_policy.accepted).toBe(found.cascades[0].accepted);
  expect(await view(again)).not.toContain("own_code");
});

test("an export that falls back to the default backend keeps that one's calibration from the first stage", async () => {
  const routes = [
    { when: { confidence_gte: 0.9 }, action: "accept" },
    { action: "fallback", backend: "default" },
  ];
  const policy = { routes, after_fallback: [{ action: "accept" }] };
  const { spec } = await exportPolicy(
    contract({ backend, backends, policy, calibration: { default: { temperature: 2 } } }),
  );
  expect(spec).toMatchObject({ first_backend: "large", calibration: { default: { temperature: 2 } } });
});
