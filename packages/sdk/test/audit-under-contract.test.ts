import { CallableBackend, loadReport, runAudit, runTest } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";

const FRAUD = { type: "noul", labels: ["fraud", "ok"] };

function contractOf(decision, limit, audit = {}) {
  return {
    schema_version: "0.1",
    decision: { name: "d", ...decision },
    audit: { only: ["performance_thresholds"], checks: { performance_thresholds: limit }, ...audit },
  };
}

/** Rows are the truth, the answer and a weight. */
function tested(contract, rows, { onCall, ...options } = {}) {
  const dataset = rows.map(([expected, answer, w], n) => ({
    id: `c${n}`,
    input: { answer, n },
    expected,
    metadata: { w },
  }));
  const { labels, levels, options: choices } = contract.decision;
  const backend = new CallableBackend(({ input }) => {
    onCall?.();
    return Object.fromEntries((labels ?? levels ?? choices).map((label) => [label, Number(label === input.answer)]));
  });
  return runTest(contract, { dataset, backend, ...options });
}

function audited(contract, rows, { head = "y,answer,w", ...options } = {}) {
  const at = folder({ "t.csv": [head, ...rows].join("\n"), "c.json": contract });
  return runAudit(at("t.csv"), { config: at("c.json"), target: "y", prediction: head.split(",")[1], ...options });
}

const measured = ({ findings }) => findings[0].metadata.value;

describe("audit.weight", () => {
  const contract = contractOf(FRAUD, { min_score: 0.4 }, { weight: "w" });
  const weighing = (missed, found) => [
    ["fraud", "ok", missed],
    ["ok", "ok", found],
  ];

  test.each([9, "9"])("of %j weights a test as it does a table", async (weight) => {
    const rows = weighing(weight, 1);
    const report = await tested(contract, rows);
    for (const found of [report, await audited(contract, rows)]) {
      expect(found.status).toBe("fail");
      expect(measured(found)).toBeCloseTo(0.1, 12);
    }
    expect(report.metrics.classification.accuracy).toBe(0.5);
  });

  test("is applied to a report that stored it without applying it", async () => {
    const plain = await tested(contractOf(FRAUD, { min_score: 0.4 }), weighing(9, 1));
    const judged = await loadReport({ ...plain, audit: { ...plain.audit, weight: "w" } }, { contract });
    expect(measured(judged)).toBeCloseTo(0.1, 12);
  });

  test("that no case has gives a notice, and unweighted figures", async () => {
    const notices = [];
    const report = await tested(contract, weighing(null, null), { onNotice: (text) => notices.push(text) });
    expect(measured(report)).toBe(0.5);
    expect(notices).toEqual([expect.stringContaining('audit.weight is not used: no case has a value for "w"')]);
  });

  test.each([
    [null, 1, "w: no weight"],
    ["heavy", 1, "is not a plain number"],
    [-1, 1, "is not a number from 0 up"],
    [0, 0, 'the weight "w" is 0 in every row'],
  ])("of %j and %j is refused, in a test before any call", async (first, second, message) => {
    let calls = 0;
    await expect(tested(contract, weighing(first, second), { onCall: () => calls++ })).rejects.toThrow(message);
    expect(calls).toBe(0);
    await expect(audited(contract, weighing(first, second))).rejects.toThrow(message);
  });
});

test.each([
  [2, "pass"],
  [3, "fail"],
])("with a min_evidence of %i, two rows %s in a test and in a table", async (min_evidence, status) => {
  const contract = { ...contractOf(FRAUD, { min_score: 0.9 }), evaluation: { min_evidence } };
  const rows = FRAUD.labels.map((label) => [label, label, 1]);
  const audit = await audited(contract, rows);
  expect([(await tested(contract, rows)).status, audit.status]).toEqual([status, status]);
  expect(await loadReport(JSON.parse(JSON.stringify(audit)))).toEqual(audit);
});

describe("audit.positive that names the second label", () => {
  const rows = [
    ["fraud", "fraud", 1],
    ["fraud", "ok", 1],
    ["ok", "ok", 1],
    ["ok", "ok", 1],
  ];
  const seer = { name: "seer", run: ({ favourable }) => [{ flag: "OK", detail: favourable.join() }] };
  const section = { positive: "ok", only: ["performance_thresholds", "seer"] };
  const inBoth = (decision) => {
    const contract = contractOf(decision, { metric: "f1", min_score: 0.5 }, section);
    return Promise.all([tested, audited].map((run) => run(contract, rows, { checks: [seer] })));
  };

  test.each([FRAUD, { type: "choice", options: FRAUD.labels }])(
    "is favourable in a test and a table: %j",
    async (decision) => {
      expect((await inBoth(decision)).map(({ findings }) => findings[1].detail)).toEqual(["ok", "ok"]);
    },
  );

  test("is the label that f1 is about in both", async () => {
    expect((await inBoth(FRAUD)).map(measured)).toEqual([0.8, 0.8]);
  });
});

describe("the labels of a table", () => {
  const limit = { metric: "ordinal_mae", max_error: 0.6 };
  const skippingTheMiddle = ([one, two, , four, five]) => [
    [one, one, 1],
    [five, five, 1],
    [four, two, 1],
    [four, two, 1],
  ];

  test.each(["1 2 3 4 5", "none low medium high top"])("are the decision's levels: %s", async (names) => {
    const levels = names.split(" ");
    const contract = contractOf({ type: "score", levels }, limit);
    const audit = await audited(contract, skippingTheMiddle(levels));
    expect(audit).toMatchObject({ status: "fail", labels: levels });
    expect([measured(audit), measured(await tested(contract, skippingTheMiddle(levels)))]).toEqual([1, 1]);
  });

  test("are levels too when two occur, and only those have probabilities", async () => {
    const contract = contractOf({ type: "score", levels: ["a", "b", "c"] }, limit);
    const audit = await audited(contract, ["a,c,0.2,0.8", "c,c,0.1,0.9"], { head: "y,answer,p_a,p_c" });
    expect(measured(audit)).toBe(1);
  });

  test.each([
    ["a gap and no decision", undefined, ["1,1,1", "5,5,1", "4,2,1"]],
    ["a choice", { type: "choice", options: ["1", "2", "3"] }, ["1,1,1", "2,2,1", "3,3,1"]],
  ])("are no levels with %s", async (_, decision, rows) => {
    const { status, findings } = await audited({ ...contractOf({}, limit), decision }, rows);
    expect([status, findings[0].detail]).toEqual(["fail", expect.stringContaining("none missing between them")]);
  });

  test.each([FRAUD, "approved in May", { type: "other" }])("are its own beside the decision %j", async (decision) => {
    const audit = await audited({ ...contractOf({}, limit), decision }, ["1,1,1", "2,2,1", "3,1,1", "3,3,1"]);
    expect([audit.labels, measured(audit)]).toEqual([["1", "2", "3"], 0.5]);
  });
});

describe.each([
  ["no", "yes"],
  ["fraud", "ok"],
])("the positive label of the decision [%s, %s]", (first, second) => {
  test.each([undefined, 0.7])(
    "is the first at a threshold of %s, unless a flag or a name says otherwise",
    async (threshold) => {
      const contract = contractOf({ type: "noul", labels: [first, second], threshold }, { min_score: 0.9 });
      const found = async (options) => {
        const audit = await audited(contract, [`${first},0.9`, `${second},0.1`], options);
        return [audit.labels[0], measured(audit)];
      };
      expect(await found({ head: "y,score" })).toEqual([first, 1]);
      expect(await found({ head: "y,score", positive: second })).toEqual([second, 0]);
      expect(await found({ head: `y,p_${second}` })).toEqual([second, 0]);
    },
  );
});
