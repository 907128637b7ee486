import { CallableBackend, countCalls, loadReport, runMerge, runTest } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";

const LIVE = ["monotonicity", "counterfactual_flip", "adversarial_robustness"];
const dataset = Array.from({ length: 40 }, (_, n) => ({
  id: `c${n}`,
  input: { income: 100.5 + n * 10, sex: n % 2 ? "f" : "m" },
  expected: n > 20 ? "yes" : "no",
}));

const contractOf = (audit) => ({
  schema_version: "0.1",
  decision: { name: "approve", type: "noul" },
  audit: { protected: ["sex"], only: [...LIVE, "pii_leakage"], ...audit },
});
const rising = (direction = "increasing") => ({ checks: { monotonicity: { features: { income: direction } } } });

function model(capabilities = {}) {
  const made = { calls: 0 };
  const backend = new CallableBackend(({ input }) => {
    made.calls++;
    return input.income / 1000 + (input.sex === "m" ? 0.1 : 0);
  });
  backend.capabilities = { ...backend.capabilities, ...capabilities };
  return { made, options: { dataset, backend } };
}

const liveFlags = ({ findings }) => findings.filter(({ check }) => LIVE.includes(check)).map(({ flag }) => flag);

describe("the checks that ask the model, in a test", () => {
  test("make no call unless the contract insists on them", async () => {
    const { made, options } = model();
    expect(liveFlags(await runTest(contractOf({}), options))).toEqual(LIVE.map(() => "NOT_APPLICABLE"));
    expect(made.calls).toBe(dataset.length);
  });

  test("leave a plugin to be built once", async () => {
    const at = folder({
      "c.json": contractOf({ only: [] }),
      "node_modules/team/package.json": { name: "team", type: "module", decguard: { checks: { nth: "./i.js" } } },
      "node_modules/team/i.js": `let built = 0;
        export default class { name = "nth"; n = ++built; run() { return [{ flag: "OK", detail: String(this.n) }]; } }`,
    });
    expect((await runTest(at("c.json"), model().options)).findings.at(-1)).toMatchObject({ check: "nth", detail: "1" });
  });

  test("are counted beforehand, and held to maxCalls", async () => {
    const contract = contractOf({ ...rising(), require: ["counterfactual_flip"] });
    const { made, options } = model();
    const { most } = await countCalls(contract, options);
    await expect(runTest(contract, { ...options, maxCalls: most - 1 })).rejects.toThrow(`needs ${most} model calls`);
    const report = await runTest(contract, { ...options, maxCalls: most });
    expect(made.calls).toBe(most);
    expect(liveFlags(report)).toEqual(["OK", "COUNTERFACTUAL_FLIP_RISK", "NOT_APPLICABLE"]);
  });

  test.each([{ seesInput: false }, { seesFields: ["sex"] }])("do not pass a backend with %o", async (capabilities) => {
    const report = await runTest(contractOf(rising()), model(capabilities).options);
    expect([report.status, liveFlags(report)[0]]).toEqual(["fail", "NOT_RUN"]);
  });

  test("keep their findings under another contract only while it asks the same", async () => {
    const report = await runTest(contractOf(rising()), model().options);
    const under = (audit) => loadReport(report, { contract: contractOf(audit) });
    expect((await under({ ...rising(), min_group_size: 5 })).status).toBe("pass");
    expect((await under(rising("decreasing"))).status).toBe("fail");
    expect((await under({ ...rising(), min_group_size: 5, require: ["counterfactual_flip"] })).status).toBe("fail");
  });

  test.each([rising(), { require: ["adversarial_robustness"] }])("fail a merge of shards: %o", async (audit) => {
    const at = folder({ "c.json": contractOf(audit) });
    const shard = (index) => runTest(at("c.json"), { ...model().options, shard: { index, count: 2 } });
    const merged = await runMerge([await shard(1), await shard(2)], { contract: at("c.json") });
    expect(merged.status).toBe("fail");
    expect(liveFlags(merged)).toContain("NOT_RUN");
  });
});
