import { readFileSync } from "node:fs";
import { createPolicy } from "@decguard/policy";
import { DecGuard, exportPolicy, loadReport, runDecision, runTest, validateContract } from "@decguard/sdk";
import { expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";
import { contract, runRows, times } from "../../../test/support/models.js";

const policyWith = (probability_gte) => ({
  routes: [{ when: { probability_gte }, action: "human_review" }, { action: "accept" }],
});

test.each([
  [{ shipping: 0.07 }, "human_review"],
  [{ shipping: 0.071 }, "accept"],
  [{ shipping: 0.05, billing: 0.9 }, "human_review"],
  [{ shipping: 0.05, technical: 0.05 }, "accept"],
])("%j gives %s in test, run, DecGuard and the export, whichever label leads", async (floors, action) => {
  const probabilities = { billing: 0.93, shipping: 1 - 0.93, technical: 0 };
  const source = contract({ backend: { provider: "mock", default: probabilities }, policy: policyWith(floors) });

  const { metrics } = await runTest(source, { dataset: [{ input: "text", expected: "billing" }] });
  expect(metrics.routes.find(({ share }) => share === 1).action).toBe(action);
  expect((await loadReport(await runDecision(source, "text"))).action).toBe(action);
  const guard = await DecGuard.fromContract(source);
  expect((await guard.decide("text")).action).toBe(action);
  await guard.close();
  const spec = JSON.parse((await exportPolicy(source)).text);
  expect(spec.policy_version).toBe("2");
  expect(createPolicy(spec).record(probabilities).action).toBe(action);
});

test("a stored report keeps the route, and another contract can try one on it", async () => {
  const rows = [...times(3, ["billing", "billing", 0.8]), ["billing", "billing", 0.99]];
  const at = folder({});
  const policy = policyWith({ technical: 0.05 });
  await runRows(rows, { policy }, { output: at("report.json") });
  expect(JSON.parse(readFileSync(at("report.json"), "utf8")).policy).toEqual(policy);
  const shares = ({ metrics }) => metrics.routes.map(({ share }) => share);
  expect(shares(await loadReport(at("report.json")))).toEqual([0.75, 0.25]);
  expect(shares(await loadReport(await runRows(rows), { contract: contract({ policy }) }))).toEqual([0.75, 0.25]);
});

test.each(["007", "1.10", "true", "null", "__proto__"])("the label %s stays as it was written", async (label) => {
  const at = folder({
    "decguard.yaml": `
schema_version: "0.1"
decision: { name: team, type: choice, options: [other, "${label}"] }
backend: { provider: mock }
policy: { routes: [{ when: { probability_gte: { ${label}: 0.1 } }, action: abstain }, { action: accept }] }`,
  });
  const policy = createPolicy(JSON.parse((await exportPolicy(at("decguard.yaml"))).text));
  expect(policy.route({ other: 0.9, [label]: 0.1 }).action).toBe("abstain");
  expect(policy.route({ other: 0.95, [label]: 0.05 }).action).toBe("accept");
});

test("a model that gives no distribution cannot be routed by a probability", async () => {
  const backend = { provider: "http", url: "http://127.0.0.1/decide", answers: "confidence" };
  await expect(validateContract(contract({ backend, policy: policyWith({ billing: 0.1 }) }))).rejects.toThrow(
    "policy.routes[0].when.probability_gte",
  );
});
