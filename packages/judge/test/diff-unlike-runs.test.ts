import { loadReport, runDiff, runTest } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { checkOf, contract, runRows, scripted, TEAMS, times, view } from "../../../test/support/models.js";

const [B, S, T] = TEAMS;
const right = (count, label) => times(count, [label, label, 0.9]);
const decisionOf = (options) => ({ name: "team", type: "choice", options });

/** A run over these labels. `inputAt` gives the cases other inputs. */
function run(rows, { labels = TEAMS, inputAt = () => undefined, decision = decisionOf(labels) } = {}) {
  const { dataset, backend } = scripted(rows, labels);
  const edited = dataset.map((item, n) => ({ ...item, input: inputAt(n) ?? item.input }));
  return runTest(contract({ decision }), { dataset: edited, backend });
}

/** The diff, as it is after being stored and verified. */
async function diffOf(baseline, candidate, regression = {}) {
  const after = await candidate;
  const gates = contract({ decision: decisionOf(after.contract.labels), regression });
  return loadReport(JSON.parse(JSON.stringify(await runDiff(await baseline, after, { contract: gates }))));
}

describe("edited cases", () => {
  const firstEdited = (count) => ({ inputAt: (n) => (n < count ? `mended ${n}` : undefined) });

  test("are left out, and count as missing", async () => {
    const under = (gates) => diffOf(run(right(100, B)), run(right(100, B), firstEdited(1)), gates);
    const diff = await under({ max_accuracy_drop: 0, max_missing_rate: 0.01 });
    expect(diff).toMatchObject({ status: "pass", counts: { matched: 99, edited: 1, only_in_baseline: 0 } });
    expect(await view(diff)).toContain("99 cases matched by id; 1 edited and left out");
    expect(checkOf(await under({ max_missing_rate: 0 }), "max_missing_rate")).toMatchObject({
      status: "fail",
      value: 0.01,
    });
  });

  test.each([
    ["wrong", [B, S, 0.9], { max_accuracy_drop: 0.05 }],
    ["wrong, with no gate", [B, S, 0.9], {}],
    ["wrong by their new label", [S, B, 0.9], { max_accuracy_drop: 0.05 }],
    ["unanswered", [B, null], {}],
  ])("that are now %s do not pass", async (_, row, gates) => {
    const diff = await diffOf(run(right(100, B)), run([...times(20, row), ...right(80, B)], firstEdited(20)), gates);
    expect(diff).toMatchObject({ status: "warn", metrics: { accuracy: { delta: 0 } } });
    expect(checkOf(diff, "left_out").message).toContain("with the 20 left-out cases put back");
  });

  test("are refused when the ids must be positions", async () => {
    const against = (options) => diffOf(run(right(100, B)), run(right(100, B), options));
    expect((await against(firstEdited(50))).counts.edited).toBe(50);
    await expect(against(firstEdited(51))).rejects.toThrow("51 of 100 shared ids");
    await expect(against({ inputAt: (n) => (n >= 70 ? `text ${n + 1}` : undefined) })).rejects.toThrow("id_from");
  });
});

describe("other labels", () => {
  const two = { labels: [B, S] };

  test("an added label leaves every case comparable", async () => {
    const rows = [...right(50, B), ...right(50, S)];
    const diff = await diffOf(run(rows, two), run(rows), { max_accuracy_drop: 0, max_macro_f1_drop: 0 });
    expect(diff).toMatchObject({ status: "pass", counts: { matched: 100, flipped: 0 } });
    expect(diff.shift.mean_tv_distance).toBeCloseTo(0.05, 12);
    expect(diff.differences).toEqual([{ what: "labels that the other lacks", baseline: "(none)", candidate: T }]);
  });

  test("a limit on every label passes over an added one, and a limit that names it fails", async () => {
    const rows = [...right(50, B), ...right(50, S)];
    const under = async (max_recall_drop) => (await diffOf(run(rows, two), run(rows), { max_recall_drop })).status;
    expect([await under(0.1), await under({ [T]: 0.1 })]).toEqual(["pass", "fail"]);
  });

  test("the cases of an added label do not make up for those that are lost to it", async () => {
    const candidate = run([...right(20, T), ...times(20, [B, T, 0.9]), ...right(60, B)]);
    const diff = await diffOf(run(right(100, B), two), candidate, { max_accuracy_drop: 0.1 });
    expect(diff.counts).toMatchObject({ matched: 80, other_label: 20, newly_wrong: 20, newly_correct: 0 });
    expect(checkOf(diff, "max_accuracy_drop")).toMatchObject({ status: "fail", value: 0.25 });
  });

  test("nor do the cases of a removed label", async () => {
    const candidate = run([...right(20, B), ...times(20, [B, S, 0.9]), ...right(60, B)], two);
    const diff = await diffOf(run([...right(20, T), ...right(80, B)]), candidate, { max_accuracy_drop: 0.1 });
    expect(checkOf(diff, "max_accuracy_drop")).toMatchObject({ status: "fail", value: 0.25 });
  });

  test("a regression under a renamed label does not pass", async () => {
    const under = (renamed) =>
      diffOf(run([...right(30, S), ...right(70, B)], two), run([...renamed, ...right(70, B)], { labels: [B, T] }), {
        max_accuracy_drop: 0.1,
      });
    expect((await under(right(30, T))).status).toBe("pass");
    expect(checkOf(await under(times(30, [T, B, 0.9])), "left_out").message).toContain("accuracy");
  });

  test("one stray answer with a removed label does not hide a fall in macro F1", async () => {
    const baseline = run([[B, T, 0.9], ...right(49, B), ...right(50, S)]);
    const candidate = run([...times(10, [B, S, 0.9]), ...right(40, B), ...right(50, S)], two);
    const diff = await diffOf(baseline, candidate, { max_macro_f1_drop: 0.05 });
    expect(diff.metrics.macro_f1.baseline).toBeCloseTo((98 / 99 + 1) / 2, 12);
    expect(diff.status).toBe("fail");
  });

  test("macro F1 without its interval does not pass on_uncertain", async () => {
    const baseline = await run([[B, T, 0.9], ...right(9, B), ...right(10, S)]);
    const candidate = await run([[B, S, 0.9], ...right(9, B), ...right(10, S)], two);
    const statusUnder = async (on_uncertain) => {
      const gates = { evaluation: { on_uncertain }, regression: { max_macro_f1_drop: 0.05 } };
      return (
        await runDiff(baseline, candidate, { contract: contract({ decision: decisionOf(two.labels), ...gates }) })
      ).status;
    };
    expect(await Promise.all(["point", "warn", "fail"].map(statusUnder))).toEqual(["pass", "warn", "fail"]);
  });

  test("levels may be added, but neither levels nor yes and no may change places", async () => {
    const over = (type, labels) =>
      run(right(3, B), { labels, decision: { name: "team", type, [type === "noul" ? "labels" : "levels"]: labels } });
    expect((await runDiff(await over("score", [B, T]), await over("score", TEAMS))).counts.matched).toBe(3);
    await expect(runDiff(await over("score", [T, B]), await over("score", TEAMS))).rejects.toThrow(
      "different decisions",
    );
    await expect(runDiff(await over("noul", [B, S]), await over("noul", [S, B]))).rejects.toThrow(
      "different decisions",
    );
  });
});

describe("what differs", () => {
  const mocked = (decision, backend) =>
    runTest(contract({ decision: { ...decisionOf(TEAMS), ...decision }, backend: { provider: "mock", ...backend } }), {
      dataset: [{ input: "text", expected: B }],
    });
  const changed = () =>
    mocked(
      { description: "Who should answer?", descriptions: { [B]: "Money" } },
      { seed: 2, model_version: "v2", default: { [B]: 1, [S]: 0, [T]: 0 } },
    );
  const first = () => mocked({ description: "Which team?" }, { seed: 1, model_version: "v1" });

  test("is named, with the values that the reports hold", async () => {
    const diff = await runDiff(await first(), await changed());
    expect(diff.differences).toEqual([
      { what: "decision.description", baseline: "Which team?", candidate: "Who should answer?" },
      { what: "decision.descriptions.billing", baseline: "(none)", candidate: "Money" },
      { what: "backend.seed", baseline: "1", candidate: "2" },
      { what: "backend.default", baseline: null, candidate: null },
      { what: "served version", baseline: "v1", candidate: "v2" },
    ]);
    expect(await view(diff)).toMatch(/decision.description +"?Which team\?"? +"?Who should answer\?/);
    expect((await runDiff(await first(), await first())).differences).toEqual([]);
  });

  test("leaves out what an older report did not record", async () => {
    const { origin: _, ...older } = await first();
    const { differences } = await runDiff(older, await changed());
    expect(differences.map(({ what }) => what)).toEqual(["backend.seed", "served version"]);
  });
});

test("the view shows the labels that changed, worst first", async () => {
  const baseline = await runRows([...right(10, B), ...right(10, S), ...right(10, T)]);
  const candidate = await runRows([...times(5, [B, S, 0.9]), ...right(5, B), ...right(10, S), ...right(10, T)]);
  expect(await view(await runDiff(baseline, candidate))).toMatch(
    /billing +recall +1.000 +0.500 +-0.500.*\n +shipping +precision +1.000 +0.667 +-0.333.*\n\n/,
  );
});
