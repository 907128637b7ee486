import { BaseCheck, ModelGate } from "@decguard/audit";
import { findingSchema, judgeFinding } from "@decguard/audit/internal";
import { describe, expect, test } from "vitest";

class MeanShiftCheck extends BaseCheck {
  name = "mean_shift";
  category = "performance";
  blocking = false;
  supportedTasks = ["binary", "multiclass"];
  run() {
    return [this.result("DRIFT_RISK", "age moved 3.4 sd", { feature: "age" })];
  }
}

const giving = (flag, others = {}) => ({ name: "custom", run: () => [{ flag, detail: "as asked" }], ...others });
const fine = giving("OK", { name: "fine" });
const run = (checks, context = {}, options = {}) => new ModelGate({ checks, ...options }).run(context);

async function seenBy(context) {
  let seen;
  await run(
    [
      {
        name: "spy",
        run: (given) => {
          seen = given;
          return [{ flag: "OK", detail: "" }];
        },
      },
    ],
    context,
  );
  return seen;
}

test("a class has the defaults, and may replace them by field or by getter", () => {
  class Plain extends BaseCheck {}
  class Lenient extends BaseCheck {
    get blocking() {
      return false;
    }
  }
  const { category, blocking, supportedTasks } = new Plain();
  expect([category, blocking, supportedTasks]).toEqual(["validation", true, ["binary", "multiclass", "regression"]]);
  expect([new Lenient().result("OK", "").blocking, new MeanShiftCheck().blocking]).toEqual([false, false]);
});

test("a ten-line class is a check, with any context that does not rule its tasks out", async () => {
  for (const context of [{}, { inputs: [{ age: 3 }] }, { task: "noul" }, { expected: ["a", "b", "c"] }]) {
    expect(await run([new MeanShiftCheck()], context)).toMatchObject({
      status: "warn",
      exitCode: 0,
      findings: [
        {
          check: "mean_shift",
          category: "performance",
          flag: "DRIFT_RISK",
          detail: "age moved 3.4 sd",
          blocking: false,
          metadata: { feature: "age" },
        },
      ],
    });
  }
});

test.each([
  ["OK", true, [], "pass"],
  ["UNCERTAIN", true, ["custom"], "warn"],
  ["NOT_APPLICABLE", true, [], "skipped"],
  ["NOT_APPLICABLE", false, ["custom"], "fail"],
  ["ODD", true, [], "fail"],
  ["ODD", false, [], "warn"],
  ["ok", true, [], "fail"],
])("%s from a check with blocking %s, and require %j, is %s", async (flag, blocking, require, status) => {
  const report = await run([giving(flag, { blocking }), fine], {}, { require });
  expect(judgeFinding(report.findings[0], require)).toBe(status);
  expect(report).toMatchObject({ status: status === "skipped" ? "pass" : status, exitCode: Number(status === "fail") });
});

test("an unsupported task is skipped with its reason, and counted", async () => {
  const report = await run([new MeanShiftCheck(), fine], { task: "regression" });
  expect(report).toMatchObject({ status: "pass", counts: { pass: 1, skipped: 1 } });
  expect(report.findings[0].detail).toBe("The check is for binary and multiclass tasks, and this one is regression.");
});

test("nothing checked never passes", async () => {
  for (const checks of [[], [giving("NOT_APPLICABLE")]]) {
    expect(await run(checks)).toMatchObject({
      status: "fail",
      exitCode: 2,
      incomplete: expect.stringContaining("nothing was checked"),
    });
  }
  expect(await run([fine], {}, { require: ["absent"] })).toMatchObject({
    status: "fail",
    exitCode: 1,
    missing: ["absent"],
  });
});

const cycle = {};
cycle.self = cycle;
const running = (run) => ({ name: "broken", blocking: false, run });

test.each([
  ["throws", running(() => JSON.parse("{")), "JSON"],
  ["rejects with text", running(() => Promise.reject("no model")), "no model"],
  ["rejects with nothing", running(() => Promise.reject()), "undefined"],
  ["never settles", running(() => new Promise(() => {})), "did not finish within 0.2 s"],
  [
    "spins",
    running(() => {
      for (;;);
    }),
    "did not finish within 0.2 s",
  ],
  ["returns nothing", running(() => {}), "returned nothing"],
  ["returns an empty list", running(() => []), "returned nothing"],
  ["returns true", running(() => true), "not a result"],
  ["returns no flag", running(() => [{ detail: "?" }]), "flag: is required"],
  ["returns a cycle", running(() => [{ flag: "OK", detail: "", metadata: cycle }]), "circular"],
  ["sorts the rows in place", running(({ expected }) => expected.sort()), "read only"],
  ["is a class", MeanShiftCheck, "pass an instance"],
  ["is null", null, "not an object"],
  ["has a misspelt task", giving("OK", { supportedTasks: ["binery"] }), "did you mean binary?"],
  ["has an unknown category", giving("OK", { category: "cost" }), "category: expected one of"],
])("a check that %s is a blocking error, and the suite goes on", async (_, check, cause) => {
  expect(await run([check, fine], { expected: ["yes", "no"] }, { timeoutMs: 200 })).toMatchObject({
    status: "fail",
    exitCode: 2,
    findings: [{ flag: "CHECK_ERROR", blocking: true, detail: expect.stringContaining(cause) }, { flag: "OK" }],
  });
});

test("an interrupt reaches the running check and ends the run", async () => {
  const controller = new AbortController();
  let told;
  const check = running((_, { signal }) => {
    told = signal;
    setImmediate(() => controller.abort());
    return new Promise(() => {});
  });
  await expect(new ModelGate({ checks: [check] }).run({}, { signal: controller.signal })).rejects.toMatchObject({
    kind: "interrupted",
  });
  expect(told.aborted).toBe(true);
});

test("findings are plain JSON under the check's own name, with personal data masked", async () => {
  const metadata = {
    nan: Number.NaN,
    big: 1n,
    map: new Map([
      ["kim@example.com", 4111111111111111],
      ["kit@example.com", new Set([1])],
    ]),
    gone: undefined,
  };
  const { findings } = await run([
    running(() => ({ check: "other", flag: "X", detail: "ask kim@example.com", metadata })),
  ]);
  expect(findingSchema.parse(findings[0])).toEqual({
    check: "broken",
    category: "validation",
    flag: "X",
    detail: "ask k***@***.com",
    blocking: false,
    metadata: { nan: null, big: "1", map: { "k***@***.com": "************1111", "k***@***.com (2)": [1] } },
  });
});

describe("the context", () => {
  test.each([
    [{ labels: ["b", "a"], probabilities: [[0.25, 0.75], null] }],
    [{ labels: ["b", "a"], probabilities: [0.25, null] }],
    [{ labels: ["b", "a"], predicted: [0.25, null] }],
    [{ favourable: "b", probabilities: [{ a: 0.75, b: 0.25 }, null] }],
  ])("has one form of answers, from %j", async (given) => {
    expect(await seenBy(given)).toMatchObject({
      task: "binary",
      labels: ["b", "a"],
      favourable: ["b"],
      predicted: ["a", null],
      probabilities: [{ a: 0.75, b: 0.25 }, null],
    });
  });

  test("takes protected attributes from metadata and input fields, whatever their spelling", async () => {
    const seen = await seenBy({
      protected: ["sex", "who.band"],
      metadata: [{ sex: "F" }, { sex: "f " }, { sex: "F" }, null],
      inputs: [{ who: { band: 1 } }, { who: { band: "1.0" } }, "text", { sex: "M" }],
    });
    expect(seen.protected).toEqual({ sex: ["F", "F", "F", "M"], "who.band": ["1", "1", "<missing>", "<missing>"] });
  });

  test.each([
    [
      { expected: [1, 0], predicted: [1], protected: { sex: ["f"] } },
      "expected has 2, predicted has 1, protected.sex has 1",
    ],
    [{ expected: "yes" }, "expected must be a list"],
    [{ task: "ranking" }, "task must be"],
    [{ labels: ["a", "b"], expected: ["a", "c"] }, 'context:2: expected: "c" is not a label'],
    [{ labels: ["a", "b"], favourable: ["c"] }, 'favourable: "c" is not a label'],
    [{ task: "binary", labels: ["a", "b", "c"] }, "a binary task has two labels"],
    [{ expected: ["good", "bad"], predicted: [0.2, 0.7] }, "the positive one first"],
    [{ expected: [1, 0], predicted: [0.2, 1.7] }, "1.7 is not a probability"],
    [{ expected: ["a", "b", "c"], predicted: [0.2, 0.7, 0.1] }, "predicted holds labels"],
    [{ labels: ["a", "b"], probabilities: [[0.2, 0.2]] }, "sum to 0.4"],
    [{ labels: ["a", "b"], probabilities: [[0.2, 0.7, 0.1]] }, "3 probabilities for 2 labels"],
    [{ probabilities: [[0.2, 0.8]] }, "give labels"],
    [{ task: "regression", predicted: [Number.NaN] }, "NaN is not a number"],
    [{ weights: [-1] }, "the weight -1"],
    [{ inputs: [3] }, "must be text or an object"],
    [{ reference: "train.csv" }, "reference must be a list"],
    [{ metadata: [{ sex: "f" }], protected: ["sx"] }, "did you mean sex?"],
    [null, "must be an object"],
  ])("%j is refused before any check runs", async (context, message) => {
    await expect(run([fine], context)).rejects.toMatchObject({
      name: "DecGuardError",
      message: expect.stringContaining(message),
    });
  });
});
