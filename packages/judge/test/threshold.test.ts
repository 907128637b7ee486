import { createPolicy } from "@decguard/policy";
import { runThreshold } from "@decguard/sdk";
import { expect, test } from "vitest";
import { contract, runRows, times, view } from "../../../test/support/models.js";

const [B, S] = ["billing", "shipping"];

test("certifies the confident answers, and the route that it prints accepts exactly those", async () => {
  const sure = Array.from({ length: 300 }, (_, n) => [B, B, 0.9 + n / 3001]);
  const report = await runRows([...sure, ...times(100, [B, S, 0.6]), [null, B, 0.99]]);
  const found = await runThreshold(report, { maxError: 0.05 });
  expect(found).toMatchObject({ status: "pass", exit_code: 0, n_cases: 400, errors: 0 });
  expect(found.accepted).toBeGreaterThan(290);
  expect(found.error_upper_bound).toBeLessThanOrEqual(0.05);

  const text = await view(found);
  expect(text).toContain("fair sample of real traffic");
  const confidence_gte = Number(/confidence_gte: ([\d.]+)/.exec(text)[1]);
  const routes = [{ when: { confidence_gte }, action: "accept" }, { action: "abstain" }];
  const policy = createPolicy(contract({ policy: { routes } }));
  const accepted = report.results.filter(
    ({ expected, result }) => expected && policy.route(result.probabilities).action === "accept",
  );
  expect(accepted).toHaveLength(found.accepted);
});

test("selectedIn certifies some labels where all of them cannot be", async () => {
  const report = await runRows([...times(200, [B, B, 0.9]), ...times(200, [B, S, 0.9])]);
  const all = await runThreshold(report, { maxError: 0.05 });
  expect(all).toMatchObject({ threshold: null, status: "fail", exit_code: 1 });
  expect(all.checks[0].message).toContain("too often wrong, 50%");
  const billing = await runThreshold(report, { maxError: 0.05, selectedIn: [B] });
  expect(billing).toMatchObject({ threshold: 0.9, accepted: 200 });
  expect(await view(billing, "markdown")).toContain('selected_in: ["billing"]');
});

test("too few cases is told from a bad model", async () => {
  const report = await runRows(times(20, [B, B, 0.9]));
  const found = await runThreshold(report, { maxError: 0.01 });
  expect(found.checks[0].message).toMatch(/too few cases, with 20 labelled answers; about 300 would do/);
  expect((await runThreshold(report, { maxError: 0.1, selectedIn: [S] })).threshold).toBeNull();
});

test("bad options and an unlabelled report are refused", async () => {
  const report = await runRows([[B, B, 0.9]]);
  await expect(runThreshold(report, { maxError: 2 })).rejects.toThrow("`maxError`");
  await expect(runThreshold(report, { maxError: 0.1, confidenceLevel: 95 })).rejects.toThrow("`confidenceLevel`");
  await expect(runThreshold(report, { maxError: 0.1, selectedIn: ["biling"] })).rejects.toThrow("did you mean billing");
  await expect(runThreshold(await runRows([[null, B, 0.9]]), { maxError: 0.1 })).rejects.toThrow("expected label");
});

test("what is certified for some labels is said of those alone", async () => {
  const report = await runRows([...times(200, [B, B, 0.9]), ...times(200, [B, S, 0.9])]);
  const messageFor = async (label) =>
    (await runThreshold(report, { maxError: 0.05, selectedIn: [label] })).checks[0].message;
  expect(await messageFor(B)).toMatch(/^answers that select billing with a confidence of 0.900 or more/);
  expect(await messageFor(S)).toContain("among the answers that select shipping");
});

test.each([
  [0.999782, "0.999782"],
  [0.99999994512, "0.9999999452"],
  [0.91231, "0.9124"],
  [0.57, "0.570"],
  [1, "1.000"],
])("a threshold of %d reads %s", async (confidence, text) => {
  const found = await runThreshold(await runRows(times(30, [B, B, confidence])), { maxError: 0.1 });
  expect(found.checks[0].message).toContain(`a confidence of ${text} or more`);
});

test("a refusal names a target that is certified, and unanswered cases are mentioned", async () => {
  const report = await runRows([...times(90, [B, B, 0.9]), ...times(10, [B, S, 0.9]), ...times(7, [B, null])]);
  const refused = await runThreshold(report, { maxError: 0.02 });
  expect(refused.checks[0].message).toContain("an error of 17% could be certified");
  expect(refused.unanswered).toBe(7);
  expect(await view(refused)).toContain("7 labelled cases with no answer");
  expect((await runThreshold(report, { maxError: refused.certifiable_target })).status).toBe("pass");
});

test.each([
  [{}, "either `maxError` or `minRecall`"],
  [{ maxError: 0.1, minRecall: 0.9 }, "either `maxError` or `minRecall`"],
  [{ maxError: 0.1, label: B }, "`label` goes only with `minRecall`"],
  [{ minRecall: 0.9, label: B, perLabel: true }, "`perLabel` goes only with `maxError`"],
  [{ minRecall: 0.9, label: B, selectedIn: [B] }, "`selectedIn` goes only with `maxError`"],
  [{ minRecall: 95, label: B }, "`minRecall` takes a number"],
  [{ minRecall: 0.9 }, "no positive label to catch"],
  [{ minRecall: 0.9, label: "biling" }, "did you mean billing"],
])("%j is refused", async (options, words) => {
  await expect(runThreshold(await runRows([[B, B, 0.9]]), options)).rejects.toThrow(words);
});
