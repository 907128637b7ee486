import { exportPolicy, runCompare, runReplay, runTest, runThreshold, validateContract } from "@decguard/sdk";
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

test("a report of unnamed code stands for the backend that its file is named after", async () => {
  const path = folder();
  const [small, large] = [path("small.json"), path("large.json")];
  for (const output of [small, large]) await runTest(contract(), { dataset, module: moduleFile(), output });
  const routes = [
    { when: { confidence_gte: 0.9 }, action: "accept" },
    { action: "fallback", backend: "large" },
  ];
  const calibration = { default: { temperature: 1.1 }, large: { temperature: 2 } };
  const found = await runCompare([large, small], { contract: contract({ backends, calibration, policy: { routes } }) });
  expect(found.runs.map(({ source }) => source.contract.calibration.temperature)).toEqual([2, 1.1]);
  expect(found.contract_policy).toMatchObject({ first: "module", fallbacks: ["large"] });
});

test("the printed lines declare no code as default, whatever its report is called", async () => {
  const path = folder();
  const reports = [path("small.json"), path("default.json")];
  for (const output of reports) await runTest(contract(), { dataset, module: moduleFile(), output });
  const markdown = await view(await runCompare(reports, { maxError: 0.3 }), "markdown");
  const snippets = [...markdown.matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => text);
  expect(snippets).toHaveLength(3);
  for (const snippet of snippets) await validateContract(contract(parse(snippet)));
});

test("a threshold for a named backend says that the export must name it", async () => {
  const viewOf = async (options, goal) => {
    const report = await runTest(contract({ backends }), { dataset, module: moduleFile(), ...options });
    return view(await runThreshold(report, goal));
  };
  for (const goal of [{ maxError: 0.3 }, { minRecall: 0.5, label: "billing" }]) {
    expect(await viewOf({ backend: "large" }, goal)).toContain("decguard export --backend large");
    expect(await viewOf({}, goal)).not.toContain("--backend");
  }
});

test("a run of named code is replayed under that name, once the code is given again", async () => {
  const path = folder({
    "model.mjs": `export default ({ input, decision: { labels } }) =>
      Object.fromEntries(labels.map((label, i) => [label, i === (/^text \\d+$/.test(input) ? 0 : 1) ? 0.8 : 0.1]));`,
  });
  const module = path("model.mjs");
  const named = contract({ backend, backends, properties: { whitespace: { max_flip_rate: 0 } } });
  const report = await runTest(named, { dataset: dataset.slice(0, 3), backend: "large", module, mode: "fuzz" });
  await expect(runReplay(report, { contract: named })).rejects.toThrow("give `module` again");
  const replayed = await runReplay(report, { contract: named, module });
  expect(replayed).toMatchObject({ status: "fail", backend: { name: "large", provider: "module" } });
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
