import { createPolicy } from "@decguard/policy";
import { exportPolicy, loadReport, runCheck, validateContract } from "@decguard/sdk";
import { expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { contract, leaning } from "../../../test/support/models.js";

const accept = (confidence_gte) => ({ when: { confidence_gte }, action: "accept" });
const toLarge = { action: "fallback", backend: "large" };
const cascade = (policy = {}, sections = {}) =>
  contract({
    backends: { large: { provider: "mock" } },
    policy: { routes: [accept(0.9), toLarge], after_fallback: [accept(0.7), { action: "human_review" }], ...policy },
    ...sections,
  });

test("an application logs one record for each request, and check counts the fallbacks and the final actions", async () => {
  const gated = cascade({}, { production: { requirements: { max_fallback_rate: 0.5 } } });
  const { text } = await exportPolicy(gated);
  expect(JSON.parse(text).policy_version).toBe("2");
  const policy = createPolicy(JSON.parse(text));
  const answers = [[0.95], [0.8, 0.8], [0.8, 0.6], [0.5, 0.5]];
  const records = answers.map((confidences) => {
    const [first, second] = confidences.map((p) => leaning("billing", p));
    return policy.route(first).action === "fallback" ? policy.afterFallback.record(second) : policy.record(first);
  });
  expect(records.map(({ action, fallback }) => [action, fallback])).toEqual([
    ["accept", undefined],
    ["accept", true],
    ["human_review", true],
    ["human_review", true],
  ]);

  const at = folder({ "log.jsonl": jsonLines(records) });
  const report = await runCheck(gated, { dataset: at("log.jsonl"), output: at("check.json") });
  expect(report.status).toBe("fail");
  expect(report.metrics.routing).toMatchObject({ fallback_rate: 0.75, human_review_rate: 0.5 });
  expect(await loadReport(at("check.json"))).toEqual(report);
});

test("the fallback's record keeps its final action when the caller also says that a fallback ran", () => {
  const { afterFallback } = createPolicy(cascade());
  expect(afterFallback.record(leaning("billing"), { fallback: true })).toMatchObject({ action: "accept" });
  expect(createPolicy(cascade({ after_fallback: undefined }))).not.toHaveProperty("afterFallback");
});

test.each([
  [{ after_fallback: [toLarge] }, "must be one of accept, abstain, human_review"],
  [{ after_fallback: [accept(0.5)] }, "the last route catches the rest"],
  [{ after_fallback: [{ when: { selected_in: ["sales"] }, action: "accept" }, { action: "abstain" }] }, "not a label"],
  [{ routes: [{ action: "accept" }] }, "after_fallback"],
])("a contract and the runtime both refuse %j", async (policy, message) => {
  await expect(validateContract(cascade(policy))).rejects.toThrow(message);
  expect(() => createPolicy(cascade(policy))).toThrow(message);
});
