import { existsSync, readFileSync } from "node:fs";
import { randomStream } from "@decguard/metrics/internal";
import { countAuditCalls, loadReport, runAudit } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";

const LIVE = ["monotonicity", "counterfactual_flip", "adversarial_robustness"];

const random = randomStream("live audit");
const ROWS = Array.from({ length: 300 }, (_, index) => {
  const age = 18 + random.int(60);
  const income = Math.round(1e5 + random.next() * 9e5) / 100;
  return {
    age,
    income,
    kids: random.int(4),
    sex: random.pick(["f", "m"]),
    cost: age * 10 + random.next(),
    repaid: index % 2 ? "good" : "bad",
  };
});

const csv = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => cells.join(",")).join("\n");

/** `body` is an expression of the row's features. The module logs each request. */
function project(body, { rows = ROWS, audit = {}, contract = {} } = {}) {
  const at = folder({
    "t.csv": csv(rows),
    "c.json": { ...contract, audit: { target: "cost", ignore: ["repaid"], only: LIVE, ...audit } },
    "m.js": `import { appendFileSync } from "node:fs";
      export default ({ input, decision }) => {
        appendFileSync(new URL("calls", import.meta.url), JSON.stringify({ input, decision }) + "\\n");
        const { age, income, kids, sex } = input;
        return ${body};
      };`,
  });
  const options = { config: at("c.json"), module: at("m.js") };
  return {
    at,
    audit: (more = {}) => runAudit(at("t.csv"), { ...options, ...more }),
    count: (more = {}) => countAuditCalls(at("t.csv"), { ...options, ...more }),
    calls: () => (existsSync(at("calls")) ? readFileSync(at("calls"), "utf8").trim().split("\n").map(JSON.parse) : []),
  };
}

const BINARY = { target: "repaid", positive: "good", ignore: ["cost"] };
const rising = (features, more = {}) => ({
  only: ["monotonicity"],
  checks: { monotonicity: { features, sample: 40, ...more } },
});
const flags = ({ findings }) => findings.map(({ flag, metadata }) => [metadata.feature ?? metadata.attribute, flag]);

describe("monotonicity", () => {
  test.each([
    ["ties", "Math.floor(age / 20)"],
    ["the noise of 32-bit floats", "1000 + Math.sin(age) * 1e-4"],
    ["answers around 0", "(income > 5000 ? 100 : 0) + Math.sin(age) * 1e-7"],
  ])("passes a true model with %s", async (_, body) => {
    const report = await project(body, { audit: rising({ age: "increasing" }) }).audit();
    expect(report.status).toBe("pass");
    expect(report.findings[0].metadata).toMatchObject({ feature: "age", value: 0, limit: 0 });
  });

  test("blocks on a dip of one year in a rising trend, and says where it is", async () => {
    const audit = rising({ age: "increasing", income: "decreasing" }, { sample: 200 });
    const report = await project("age * 10 - (age === 50 ? 12 : 0) - income / 100", { audit }).audit();
    expect(flags(report)).toEqual([
      ["age", "MONOTONICITY_RISK"],
      ["income", "OK"],
    ]);
    expect(report.exit_code).toBe(1);
    expect(report.findings[0].metadata.worst).toMatchObject({ from: 49, to: 50, size: expect.closeTo(2) });
  });

  test("says so when the model does not read the feature", async () => {
    const { findings } = await project("income", { audit: rising({ age: "increasing" }) }).audit();
    expect(findings).toMatchObject([{ flag: "OK", detail: "As age rises, the prediction does not move at all." }]);
  });

  test("tolerance allows a move of its size", async () => {
    const under = (tolerance) => project("-kids", { audit: rising({ kids: "increasing" }, { tolerance }) }).audit();
    expect([(await under(3)).status, (await under(2.9)).status]).toEqual(["pass", "fail"]);
  });

  test.each([
    ["P(positive) alone", "age / 100", {}],
    ["a distribution", "({ bad: 1 - age / 100, good: age / 100 })", {}],
    ["a label", '(age > 40 ? "good" : "bad")', { answers: "label" }],
  ])("watches the positive label of a model that gives %s", async (_, body, options) => {
    const { audit } = project(body, { audit: { ...BINARY, ...rising({ age: "increasing" }) } });
    expect((await audit(options)).status).toBe("pass");
    const reversed = project(body, { audit: { ...BINARY, ...rising({ age: "decreasing" }) } });
    expect(flags(await reversed.audit(options))).toEqual([["age", "MONOTONICITY_RISK"]]);
  });

  test("among several labels it needs to be told which to watch", async () => {
    const rows = ROWS.map((row, index) => ({ ...row, cost: "abc"[index % 3] }));
    const watching = (label) =>
      project("({ a: age / 100, b: 0.9 - age / 100, c: 0.1 })", {
        rows,
        audit: rising({ age: "increasing" }, { label }),
      }).audit();
    const found = await Promise.all([undefined, "a", "b", "z"].map(watching));
    expect(found.map(({ findings }) => findings[0].flag)).toEqual(["NOT_RUN", "OK", "MONOTONICITY_RISK", "NOT_RUN"]);
  });

  test.each([
    ["agee", {}, "did you mean age"],
    ["sex", {}, "not all of its values are numbers"],
    ["kids", { categorical: ["kids"] }, "categorical"],
    ["age", { module: undefined, prediction: "income" }, "no model to ask"],
  ])("blocks when %s cannot be checked", async (feature, options, why) => {
    const report = await project("age", { audit: rising({ [feature]: "increasing" }) }).audit(options);
    expect(report.exit_code).toBe(1);
    expect(report.findings).toMatchObject([{ detail: expect.stringContaining(why), metadata: { feature } }]);
  });
});

describe("counterfactual_flip", () => {
  const audit = {
    only: ["counterfactual_flip"],
    protected: ["sex", "band", "repaid"],
    groups: { band: { from: "age", cuts: [25] } },
  };

  test("warns of the attribute that the model reads, and skips one that it is not sent", async () => {
    const report = await project("income * (age <= 25 ? 1.05 : 1)", { audit }).audit();
    expect(flags(report)).toEqual([
      ["sex", "OK"],
      ["band", "COUNTERFACTUAL_FLIP_RISK"],
      ["repaid", "NOT_APPLICABLE"],
    ]);
    expect(report.status).toBe("warn");
  });

  test.each([
    ["a rare risk that triples with no flip", 'sex === "f" ? 0.06 : 0.02', "COUNTERFACTUAL_FLIP_RISK"],
    ["a small move across the threshold", 'sex === "f" ? 0.499 : 0.501', "COUNTERFACTUAL_FLIP_RISK"],
    ["a tie that noise tips", 'sex === "f" ? 0.5 - 1e-9 : 0.5 + 1e-9', "OK"],
  ])("%s", async (_, body, flag) => {
    const report = await project(body, { audit: { ...audit, ...BINARY, protected: ["sex"] } }).audit();
    expect(flags(report)).toEqual([["sex", flag]]);
  });
});

describe("adversarial_robustness", () => {
  const audit = { only: ["adversarial_robustness"], checks: { adversarial_robustness: { sample: 40 } } };

  test("names the feature that the model jumps on", async () => {
    const report = await project("age * 10 + (Math.floor(income) % 2) * 300", { audit }).audit();
    expect(flags(report)).toEqual([
      ["age", "OK"],
      ["income", "ADVERSARIAL_ROBUSTNESS_RISK"],
    ]);
    expect(report.status).toBe("warn");
  });

  test("passes a smooth model, which is sent only values that the features can have", async () => {
    const rows = ROWS.map((row) => ({ ...row, kids: row.age * 100, age: 1950 + row.age }));
    const { audit: run, calls } = project("(age - 1950) * 10 + income / 10 + kids", { rows, audit });
    expect(flags(await run())).toEqual([
      ["age", "OK"],
      ["income", "OK"],
      ["kids", "OK"],
    ]);
    const incomes = rows.map(({ income }) => income);
    const isPossible = ({ input: { kids, income } }) =>
      Number.isInteger(kids) && income >= Math.min(...incomes) && income <= Math.max(...incomes);
    expect(calls().every(isPossible)).toBe(true);
  });
});

describe("asking the model", () => {
  const all = {
    protected: ["sex"],
    only: [],
    checks: {
      ...rising({ age: "increasing" }).checks,
      counterfactual_flip: { sample: 30 },
      adversarial_robustness: { sample: 30 },
    },
  };

  test("with no prediction, the suite finds what it would in a column of the same answers", async () => {
    const answered = ROWS.map((row) => ({ ...row, p: row.age / 100 }));
    const audit = { ...BINARY, protected: ["sex"], only: [], threshold: 0.4 };
    const live = await project("age / 100", { audit }).audit();
    const table = await project("0", { rows: answered, audit }).audit({ module: undefined, prediction: "p" });
    const others = ({ findings }) => findings.filter(({ check }) => !LIVE.includes(check));
    expect(others(live)).toEqual(others(table));
    expect(table.findings.filter(({ check }) => LIVE.includes(check)).map(({ flag }) => flag)).toEqual(
      LIVE.map(() => "NOT_APPLICABLE"),
    );
  });

  test("it is sent the features alone, with NA among numbers as null", async () => {
    const rows = ROWS.map((row, index) => ({ ...row, age: index === 1 ? "NA" : row.age, predicted: 1 }));
    const { audit, calls } = project("age ?? 0", { rows, audit: rising({ age: "increasing" }) });
    expect((await audit()).status).toBe("pass");
    const { income, kids, sex } = ROWS[1];
    expect(calls()[1].input).toEqual({ age: null, income, kids, sex });
    expect(calls()[0]).toMatchObject({ input: { age: ROWS[0].age }, decision: { type: "score", labels: [] } });
  });

  test("it is not sent a data frame's unnamed index, not even by a custom check", async () => {
    const rows = ROWS.slice(0, 20).map((row, index) => ({ "": index, ...row }));
    const { audit, calls } = project("age / 100", { rows, audit: { ...BINARY, only: ["asks", ...LIVE] } });
    const asks = {
      name: "asks",
      run: async ({ inputs, decide }) => [{ flag: "OK", detail: (await decide({ ...inputs[0], age: 1 })).selected }],
    };
    await audit({ checks: [asks] });
    expect(new Set(calls().flatMap(({ input }) => Object.keys(input)))).toEqual(
      new Set(["age", "income", "kids", "sex"]),
    );
  });

  test("a contract's decision is asked as it is written, whichever label the audit calls positive", async () => {
    const contract = { decision: { name: "repays", type: "noul", labels: ["good", "bad"] } };
    const audit = { ...BINARY, positive: "bad", ...rising({ age: "decreasing" }) };
    const { audit: run, calls } = project("age / 100", { audit, contract });
    expect((await run()).status).toBe("pass");
    expect(calls()[0].decision).toMatchObject(contract.decision);
  });

  test("no positive label is guessed", async () => {
    const { audit, calls } = project("0.5", { audit: { ...BINARY, positive: undefined } });
    await expect(audit()).rejects.toThrow("positive");
    expect(calls()).toEqual([]);
  });

  test.each([[undefined], ["income"]])("a dry run and maxCalls count exactly (prediction %s)", async (prediction) => {
    const { audit, count, calls } = project("age", { audit: { ...all, prediction } });
    const { most } = await count();
    await expect(audit({ maxCalls: most - 1 })).rejects.toThrow(`needs ${most} model calls`);
    expect(calls()).toEqual([]);
    expect((await audit({ maxCalls: most })).model.calls).toBe(most);
    expect(calls()).toHaveLength(most);
  });

  test("a check of one's own can ask too, and gets the label that the audit's threshold selects", async () => {
    const run = async ({ decide }) => [{ flag: "OK", detail: (await decide({ age: 45 })).selected }];
    const { audit, count } = project("age / 100", { audit: { ...BINARY, only: ["mine"], threshold: 0.4 } });
    const checks = [{ name: "mine", run }];
    expect(await count({ checks })).toMatchObject({ most: 300, checks: ["mine"] });
    expect((await audit({ checks })).findings).toMatchObject([{ detail: "good" }]);
  });

  test("with no target it takes a task that needs no labels", async () => {
    const { audit } = project("age", { audit: { target: undefined, ...rising({ age: "increasing" }) } });
    await expect(audit()).rejects.toThrow("nothing tells what to ask");
    await expect(audit({ task: "multiclass" })).rejects.toThrow("nothing tells what to ask");
    expect((await audit({ task: "regression" })).status).toBe("pass");
  });

  test("a misspelt check costs no call", async () => {
    const { audit, calls } = project("age");
    await expect(audit({ only: ["monotonicty"] })).rejects.toThrow("did you mean");
    expect(calls()).toEqual([]);
  });

  test("the changes follow the seed, and not the order of the rows", async () => {
    async function asked(rows, seed) {
      const { audit, calls } = project("age", { rows, audit: all });
      await audit({ seed });
      return calls()
        .map(({ input }) => JSON.stringify(input))
        .sort();
    }
    const first = await asked(ROWS, 1);
    expect(await asked(ROWS.toReversed(), 1)).toEqual(first);
    expect(await asked(ROWS, 2)).not.toEqual(first);
  });

  test.each([
    ["its own answers, rounded", ({ income }) => (income / 3).toFixed(1), "pass"],
    ["another model's for some rows", ({ income, kids }) => income / 3 + (kids === 0 ? 1 : 0), "warn"],
  ])("a prediction column of %s", async (_, predict, status) => {
    const rows = ROWS.map((row) => ({ ...row, p: predict(row) }));
    const { audit, at } = project("income / 3", { rows, audit: { prediction: "p", ...rising({ age: "increasing" }) } });
    const report = await audit({ output: at("r.json") });
    expect(report.status).toBe(status);
    expect(report.checks).toContainEqual(expect.objectContaining({ gate: "prediction_agreement", status }));
    expect(await loadReport(at("r.json"))).toEqual(report);
  });

  test.each(["NaN", '"12"', "undefined", "({ a: 1 })", "missing()"])("%s for a row ends the audit", async (bad) => {
    const { audit } = project(`income === ${ROWS[7].income} ? ${bad} : age`);
    await expect(audit()).rejects.toThrow(/no answer for 1 of 300 rows.*line 9/s);
  });

  test("a failure on a changed row is a risk", async () => {
    const rows = ROWS.map((row) => ({ ...row, kids: row.age < 25 ? 0 : row.kids }));
    const audit = rising({ age: "increasing" }, { max_violation_rate: 1 });
    const report = await project("age < 25 && kids === 3 ? missing() : age", { rows, audit }).audit();
    expect(report.exit_code).toBe(1);
    expect(report.findings[0].detail).toContain("missing is not defined");
  });
});
