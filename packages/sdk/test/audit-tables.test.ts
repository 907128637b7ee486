import { createHash } from "node:crypto";
import { loadReport, renderPieces, runAudit } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";

const times = (count, make) => Array.from({ length: count }, (_, row) => make(row));
const csv = (header, rows) => [header, ...rows.map((row) => row.join(","))].join("\n");
const textOf = async (report) => [...(await renderPieces(report, "text"))].join("");
const findingOf = (report, name) => report.findings.find(({ check }) => check === name);
const scoresOf = (report) => findingOf(report, "performance_thresholds").metadata.metrics;

async function audit(content, options = {}, files = {}) {
  const at = folder({ "t.csv": content, ...files });
  const notices = [];
  const paths = Object.entries({ reference: "train.csv", config: "c.json", modelCard: "card.yaml" })
    .filter(([, name]) => name in files)
    .map(([option, name]) => [option, at(name)]);
  const report = await runAudit(at("t.csv"), {
    target: "y",
    prediction: "p",
    output: at("audit.json"),
    onNotice: (notice) => notices.push(notice),
    ...Object.fromEntries(paths),
    ...options,
  });
  expect(await loadReport(at("audit.json"))).toEqual(report);
  return Object.defineProperty(report, "notices", { value: notices });
}

/** A calibrated model that is right in 80% of the rows. */
const ROWS = times(200, (row) => {
  const answer = row % 2;
  return { row, answer, truth: row % 10 < 8 ? answer : 1 - answer, p: answer ? 0.8 : 0.2, q: answer ? 0.2 : 0.8 };
});
const table = (header, cells) =>
  csv(
    `amount,${header}`,
    ROWS.map((row) => [100 + row.row, ...cells(row)]),
  );

describe("a table as a data frame saves it", () => {
  const forms = [
    ["1", "0"],
    ["1.0", "0.0"],
    ["True", "False"],
    ["TRUE", "FALSE"],
  ];
  const pairs = [...forms, ["yes", "no"]].flatMap((truths) => forms.map((answers) => [truths, answers]));

  test.each(pairs)("has labels %j against %j, and no probabilities", async (truths, answers) => {
    const report = await audit(table("y,p", ({ truth, answer }) => [truths[1 - truth], answers[1 - answer]]));
    expect(scoresOf(report).accuracy).toBe(0.8);
    expect(findingOf(report, "calibration").flag).toBe("NOT_APPLICABLE");
  });

  test("needs the positive label for 1 and 0 against other words", async () => {
    const content = table("y,p", ({ truth, answer }) => [truth ? "bad" : "good", answer]);
    await expect(audit(content)).rejects.toThrow("Say so with `positive`");
    expect(scoresOf(await audit(content, { positive: "bad" })).accuracy).toBe(0.8);
  });

  test.each(["NA", "NaN", "<NA>", "#N/A", "None", "null"])("has %s for no target", async (mark) => {
    const report = await audit(table("y,p", ({ row, truth, p }) => [row < 20 ? mark : truth, p]));
    expect(findingOf(report, "calibration").metadata.basis).toEqual({ n: 180, of: 200 });
    expect(report.notices).toEqual([`"y" is "${mark}" in 20 of 200 rows, which count as unlabelled`]);
  });

  test.each([
    ["NA is predicted", "y,p\nEU,EU\nAPAC,NA\nNA,EU\nEU,EU", 0.5],
    ["None is a word among words", "y,p\nlow,low\nhigh,high\nNone,low\nNone,low", 0.5],
    ["NA has a probability", "y,p,p_EU,p_AS,p_NA\nEU,EU,1,0,0\nAS,AS,0,1,0\nNA,EU,1,0,0\nNA,EU,1,0,0", 0.5],
  ])("keeps a mark as a label where %s", async (_, content, accuracy) => {
    expect(scoresOf(await audit(content)).accuracy).toBe(accuracy);
  });

  test("never counts NA against NA as a right answer among numbers", async () => {
    await expect(audit("y,p\n1,1\n2,2\n3,3\nNA,NA")).rejects.toThrow("t.csv:5: p: no prediction");
  });

  test.each(["p_", "proba_", "y_prob_", "prob.", ".pred_", "Probability "])("has columns %s<label>", async (prefix) => {
    const names = ["low", "mid", "high"];
    const header = `y,p,${names.map((name) => prefix + name)}`;
    const cells = ({ row }) => [
      names[(row + (row % 10 < 8 ? 0 : 1)) % 3],
      names[row % 3],
      ...names.map((_, label) => (label === row % 3 ? 0.8 : 0.1)),
    ];
    expect(findingOf(await audit(table(header, cells)), "calibration").metadata.ece).toBeCloseTo(0, 12);
  });

  test("is refused with two models' probabilities, until one set is ignored", async () => {
    const content = table("y,p,prob_1,proba_1", ({ truth, answer, p }) => [truth, answer, p, 0.5]);
    await expect(audit(content)).rejects.toThrow("could each hold the probabilities");
    expect(scoresOf(await audit(content, { ignore: ["proba_1"] })).roc_auc).toBeCloseTo(0.8, 12);
  });

  test("has more output columns, which are no features unless the model was trained on them", async () => {
    const content = table("y,y_pred,score,proba_0,proba_1", ({ truth, answer, p, q }) => [truth, answer, p, q, p]);
    const audited = (train) => audit(content, { prediction: "proba_1" }, { "train.csv": train });
    const report = await audited("amount,y\n1,1");
    expect(report.other_outputs).toEqual(["y_pred", "score"]);
    expect(findingOf(report, "feature_contract").flag).toBe("OK");
    expect(await textOf(report)).toContain("no features: y_pred, score");
    expect((await audited("amount,score,y\n1,1,1")).other_outputs).toEqual(["y_pred"]);
  });
});

describe("many whole numbers", () => {
  test("that are hit like classes need the task", async () => {
    const content = csv(
      "y,p",
      times(600, (row) => [row % 30, row < 120 ? row % 30 : (row * 7 + 3) % 30]),
    );
    await expect(audit(content)).rejects.toThrow("are they classes or amounts?");
    expect((await audit(content, { task: "multiclass" })).labels).toHaveLength(30);
  });

  test.each([
    ["rounded", (row) => [row % 40, (row % 40) + [0, 1, -1, 2, -2, 0, 1][row % 7]]],
    ["mostly 0", (row) => (row % 4 ? [0, 0] : [row % 97, (row * 3) % 89])],
  ])("that are %s amounts are a regression", async (_, cells) => {
    expect((await audit(csv("y,p", times(1000, cells)))).task).toBe("regression");
  });
});

describe("a score that is no probability", () => {
  const scores = "p,y\n1,0\n2,0\n3,0\n4,1\n6,0\n7,1\n8,1\n9,1";

  test("is cut at the threshold and ranked, and has no calibration", async () => {
    const report = await audit(scores, { threshold: 5 });
    expect(scoresOf(report)).toMatchObject({ accuracy: 0.75, roc_auc: 0.9375 });
    expect(scoresOf(report).brier).toBeUndefined();
    expect(findingOf(report, "calibration").flag).toBe("NOT_APPLICABLE");
  });

  test("may be negative, with its threshold in the configuration", async () => {
    const config = JSON.stringify({ audit: { threshold: 0 } });
    const report = await audit("p,y\n-2.5,0\n-0.1,1\n0.3,1\n4,1", {}, { "c.json": config });
    expect(scoresOf(report)).toMatchObject({ accuracy: 0.75, roc_auc: 1 });
  });

  test("is not what one bad cell makes of probabilities", async () => {
    const content = table("y,p", ({ row, truth, p }) => [truth, row === 7 ? 80 : p]);
    await expect(audit(content, { threshold: 0.3 })).rejects.toThrow("t.csv:9: 80 is not a probability");
  });

  test("is not taken for granted when the threshold is a percentage", async () => {
    const content = table("y,p", ({ truth, p }) => [truth, p]);
    await expect(audit(content, { threshold: 50 })).rejects.toThrow("`threshold` must be from 0 to 1");
  });
});

test("a contract's tolerance holds for a table as it does in a test", async () => {
  const content = "y,p,p_a,p_b,p_c\na,a,0.9,0,0.05\nb,b,0,1,0\nc,c,0,0,0.99";
  const under = (probability_tolerance) =>
    audit(content, {}, { "c.json": JSON.stringify({ audit: {}, evaluation: { probability_tolerance } }) });
  expect((await under(0.06)).dataset.n_rows).toBe(3);
  await expect(under(0.001)).rejects.toThrow("t.csv:4: probabilities sum to 0.99");
});

describe("with no target", () => {
  const unfair = (header, cell) =>
    csv(
      `sex,${header}`,
      times(400, (row) => [row % 2 ? "f" : "m", cell(row % 2 ? row % 10 < 2 : row % 10 < 8)]),
    );

  test.each([
    ["p", (good) => (good ? 0.9 : 0.1), {}, ["1", "0"]],
    ["p_good", (good) => (good ? 0.9 : 0.1), {}, ["good", "not good"]],
    ["p", (good) => (good ? 700 : 500), { threshold: 600, positive: "yes" }, ["yes", "no"]],
    ["p", (good) => (good ? "True" : "False"), {}, ["True", "False"]],
    ["p", (good) => (good ? "grant" : "deny"), { favourable: ["grant"] }, ["grant", "deny"]],
  ])("parity is measured from %s, case %#", async (prediction, cell, options, labels) => {
    const report = await audit(unfair(prediction, cell), {
      target: undefined,
      prediction,
      protected: ["sex"],
      ...options,
    });
    expect(report.labels).toEqual(labels);
    expect(findingOf(report, "disparate_impact").metadata.groups).toMatchObject({ f: { rate: 0.2 }, m: { rate: 0.8 } });
    expect(findingOf(report, "equalised_odds").flag).toBe("NOT_APPLICABLE");
    expect(await textOf(report)).toContain("there is no target");
  });

  test("amounts are a regression", async () => {
    const report = await audit(
      unfair("p", (good) => (good ? 90.5 : 10.5)),
      { target: undefined, protected: ["sex"] },
    );
    expect(findingOf(report, "group_mean_gap").flag).toBe("GROUP_MEAN_GAP_RISK");
  });

  test("a limit on a score fails", async () => {
    const config = JSON.stringify({ audit: { checks: { performance_thresholds: { min_score: 0.5 } } } });
    const report = await audit(unfair("p", Number), { target: undefined }, { "c.json": config });
    expect(report.checks.find(({ gate }) => gate === "performance_thresholds").status).toBe("fail");
  });
});

describe("ignored columns", () => {
  const content = table("closed,size,y,p", ({ row, truth, p }) => [truth, row % 7, truth, p]);

  test("are no features, in the table or the reference", async () => {
    const files = { "train.csv": "amount,size,fold,y\n1,1,1,1" };
    expect((await audit(content, {}, files)).status).toBe("fail");
    const report = await audit(content, { ignore: ["Closed", "fold"] }, files);
    expect(["feature_contract", "target_leakage"].map((name) => findingOf(report, name).flag)).toEqual(["OK", "OK"]);
  });

  test.each(["ignore", "categorical"])("must exist, as must those of %s", async (option) => {
    await expect(audit(content, { [option]: ["closd"] })).rejects.toThrow("did you mean closed?");
  });
});

test("a categorical column drifts by its mix of codes, and not by their size", async () => {
  const withCodes = (codes) =>
    csv(
      "branch,y,p",
      times(600, (row) => [codes[row % codes.length], row % 2, 0.5]),
    );
  const files = { "train.csv": withCodes([...times(19, (code) => code + 1), 20]) };
  const driftOf = async (options) =>
    findingOf(await audit(withCodes([...times(19, (code) => code + 1), 9000]), options, files), "feature_drift");
  expect((await driftOf({})).metadata.measure).toBe("mean");
  expect(["mix", "psi"]).toContain((await driftOf({ categorical: ["Branch"] })).metadata.measure);
});

test("checks that are skipped for one reason share a line, which names each", async () => {
  const report = await audit(table("y,p", ({ truth, p }) => [truth, p]));
  const lines = (await textOf(report)).split("\n").filter((line) => line.startsWith("  skip"));
  const skipped = report.checks.filter(({ status }) => status === "skipped");
  expect(lines.length).toBeLessThan(skipped.length / 2 + 1);
  for (const { gate } of skipped) expect(lines.join("\n")).toContain(gate);
});

test("the document names its columns, and holds the hash of each file", async () => {
  const files = { "train.csv": "amount,y\n1,1", "card.yaml": "intended_use: tests\r\n" };
  const content = table("y,p", ({ truth, p }) => [truth, p]);
  const hashOf = (text) => `sha256:${createHash("sha256").update(text).digest("hex")}`;
  expect(await audit(content, {}, files)).toMatchObject({
    audit: { target: "y", prediction: "p" },
    dataset: { hash: hashOf(content) },
    reference: { hash: hashOf(files["train.csv"]) },
    model_card: { hash: hashOf(files["card.yaml"]) },
  });
});
