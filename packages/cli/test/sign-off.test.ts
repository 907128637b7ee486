import { readFileSync } from "node:fs";
import { runAudit } from "@decguard/sdk";
import { afterEach, describe, expect, test, vi } from "vitest";
import { folder } from "../../../test/support/folder.js";
import { contract, leaning } from "../../../test/support/models.js";
import { cli } from "./support.js";

/** The rate of "1" is 0.2 for women and 0.8 for men, and the accuracy 0.5. */
const rows = Array.from({ length: 400 }, (_, row) => {
  const isWoman = row % 2 === 1;
  return [isWoman ? "f" : "m", Math.floor(row / 20) % 2, Number(Math.floor(row / 2) % 10 < (isWoman ? 2 : 8))];
});
const TABLE = ["sex,y,p", ...rows].join("\n");
const REASON = "Agreed on 3 March | <b>minutes</b>";

function project(audit) {
  const section = { target: "y", prediction: "p", protected: ["sex"], ...audit };
  return folder({ "t.csv": TABLE, "audit.yaml": { audit: section } });
}

async function audited(audit, ...flags) {
  const at = project(audit);
  const run = await cli(["audit", at("t.csv"), "--config", at("audit.yaml"), "-o", at("a.json"), ...flags]);
  return { ...run, at, report: () => JSON.parse(readFileSync(at("a.json"), "utf8")) };
}

afterEach(() => vi.useRealTimers());

describe("audit.accepted", () => {
  const gap = (...entries) => ({
    only: ["disparate_impact"],
    checks: { disparate_impact: { blocking: true } },
    accepted: entries.map((entry) => ({ check: "disparate_impact", reason: REASON, ...entry })),
  });

  test("shows a finding with its reason in every view, and does not count it", async () => {
    const { code, stdout, at, report } = await audited(gap({ attribute: "Sex" }), "--fail-on-warn");
    expect([code, report().status]).toEqual([0, "pass"]);
    expect(report().checks[0]).toMatchObject({ gate: "disparate_impact", status: "pass", accepted: REASON });
    expect(report().findings[0].flag).toBe("DISPARATE_IMPACT_RISK");
    expect(stdout).toMatch(/\d accepted \(disparate_impact\)/);
    for (const format of ["text", "markdown", "junit", "html"]) {
      const shown = await cli(["report", at("a.json"), "-f", format]);
      expect(shown.stdout).toContain("accepted: Agreed on 3 March");
      if (format !== "text") expect(shown.stdout).not.toContain("<b>minutes");
    }
  });

  test.each([
    [{ up_to: 0.6 }, 0, "accepted up to 0.6"],
    [{ up_to: 0.55 }, 1, "it is accepted only up to 0.55, and 0.600 is worse"],
    [{ up_to: { gap: 0.6, ratio: 0.2 } }, 0, "accepted up to 0.6 in gap and 0.2 in ratio"],
    [{ up_to: { gap: 0.6, ratio: 0.3 } }, 1, "it is accepted only up to 0.3 in ratio, and 0.250 is worse"],
    [{ up_to: { ratio: 0.2 } }, 1, "they now stand at { gap: 0.600 }"],
    [{ up_to: {} }, 1, "up_to must name each measure"],
    [{ attribute: "age" }, 1, "entry 1 (disparate_impact by age) matches nothing"],
    [{ feature: "zip" }, 1, "matches nothing"],
    [{ check: "disparate_impakt" }, 1, "matches nothing: there is no such finding"],
  ])("with %j exits with %i", async (entry, code, message) => {
    const run = await audited(gap(entry));
    expect(run.code).toBe(code);
    expect(JSON.stringify(run.report().checks)).toContain(message);
  });

  test.each([
    [0.45, 0],
    [0.55, 1],
  ])("a score of 0.5 under up_to %d exits with %i, since lower is worse", async (up_to, code) => {
    const check = "performance_thresholds";
    const audit = { only: [check], checks: { [check]: { min_score: 0.9 } }, accepted: [{ check, reason: "r", up_to }] };
    expect((await audited(audit)).code).toBe(code);
  });

  test("ends after its day by the document's own date, so a stored sign-off stays as it was", async () => {
    vi.useFakeTimers({ toFake: ["Date"], now: new Date("2030-06-30T23:59:00Z") });
    const signed = await audited(gap({ until: "2030-06-30" }));
    vi.setSystemTime(new Date("2030-07-01T00:00:00Z"));
    const late = await audited(gap({ until: "2030-06-30" }));
    expect([signed.code, late.code, (await cli(["report", signed.at("a.json")])).code]).toEqual([0, 1, 0]);
    expect(late.report().checks[0].message).toContain("it was accepted only until 2030-06-30");
  });

  test("points out an entry whose check now holds, and leaves the verdict alone", async () => {
    const { code, stdout } = await audited(
      { only: ["pii_leakage"], accepted: [{ check: "pii_leakage", reason: "r" }] },
      "--fail-on-warn",
    );
    expect(code).toBe(0);
    expect(stdout).toContain("there is no risk to accept");
  });

  test("covers neither a broken check nor a required one that was skipped", async () => {
    const accepted = ["broken", "model_card"].map((check) => ({ check, reason: "r" }));
    const at = project({ only: ["broken"], require: ["model_card"], accepted });
    const broken = { name: "broken", run: () => Promise.reject(new Error("no licence")) };
    const report = await runAudit(at("t.csv"), { config: at("audit.yaml"), checks: [broken] });
    expect(report.exit_code).toBe(2);
    expect(report.checks.filter(({ status }) => status === "fail")).toHaveLength(2);
  });

  test.each([
    [{ reason: undefined }, "reason"],
    [{ reason: " " }, "reason"],
    [{ until: "30.06.2030" }, "must be a date"],
  ])("refuses %j", async (entry, message) => {
    expect(await audited(gap(entry))).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });

  test("holds for the audit of a test, and can be tried on a stored report", async () => {
    const base = contract({ backend: { provider: "mock", default: leaning("billing") }, dataset: "cases.csv" });
    const audit = { only: ["pii_leakage"] };
    const at = folder({
      "cases.csv": "input,expected\nwrite to kim@example.com,billing\n",
      "plain.yaml": { ...base, audit },
      "signed.yaml": {
        ...base,
        audit: { ...audit, accepted: [{ check: "pii_leakage", reason: "invented", up_to: 1 }] },
      },
    });
    expect((await cli(["test", at("plain.yaml"), "-o", at("r.json")])).code).toBe(1);
    expect((await cli(["report", at("r.json"), "--contract", at("signed.yaml")])).code).toBe(0);
    expect((await cli(["test", at("signed.yaml")])).code).toBe(0);
  });
});

describe("an acceptance hides nothing that was not reviewed", () => {
  async function checksOf(rows, check, entry, settings = {}) {
    const audit = { target: "y", prediction: "p", only: [check], accepted: [{ check, reason: "r", ...entry }] };
    const at = folder({ "t.csv": rows.join("\n"), "audit.yaml": { audit: { ...audit, ...settings } } });
    return (await runAudit(at("t.csv"), { config: at("audit.yaml") })).checks;
  }

  const EMAIL = "1,1,kim@example.com,";
  const CARD = "0,0,4111 1111 1111 1111,";
  test.each([
    [[EMAIL], { up_to: 5 }, "pass", "accepted up to 5"],
    [[EMAIL, EMAIL], { up_to: 1 }, "fail", "up to 1, and 2 is worse"],
    [[EMAIL, CARD], { up_to: 5 }, "fail", "up_to alone accepts one kind"],
    [[EMAIL, CARD], { up_to: 5, covers: ["email in note", "card in note"] }, "pass", "accepted up to 5"],
    [[CARD], { covers: ["email in note"] }, "fail", 'does not cover "card in note"'],
    [[EMAIL, "0,0,,lee@example.com"], { covers: ["email in note"] }, "fail", 'does not cover "email in memo"'],
  ])("personal data in %j under %j", async (rows, entry, status, message) => {
    const [check] = await checksOf(["y,p,note,memo", "1,1,,", "0,0,,", ...rows], "pii_leakage", entry);
    expect(check).toMatchObject({ status, message: expect.stringContaining(message) });
  });

  /** A table in which so many in a hundred of the groups a and b are approved. */
  const approving = (a, b) =>
    Array.from({ length: 4000 }, (_, row) => {
      const [group, rate] = row < 2000 ? ["a", a] : ["b", b];
      return [group, row % 2, Number(row % 100 < rate)].join();
    });
  test.each([
    ["the ratio alone", [9, 3], undefined, 0.3, "warn"],
    ["the ratio alone", [9, 3], undefined, { ratio: 0.3 }, "pass"],
    ["the gap alone", [98, 82], undefined, { ratio: 0.3 }, "warn"],
    ["the gap and a ratio with a limit of its own", [19, 1], 0.8, 0.2, "warn"],
    ["the gap and a ratio with a limit of its own", [19, 1], 0.8, { gap: 0.2, ratio: 0.05 }, "pass"],
  ])("%s, at rates of %j and min_ratio %s, under up_to %j", async (_, [a, b], min_ratio, up_to, status) => {
    const settings = { protected: ["group"], checks: { disparate_impact: { min_ratio } } };
    const judged = await checksOf(["group,y,p", ...approving(a, b)], "disparate_impact", { up_to }, settings);
    expect(judged).toMatchObject([{ status }]);
  });

  const rowsOf = (count, make) => Array.from({ length: count }, (_, row) => make(row).join());
  test.each([
    ["calibration", "deviation", ["y,p", ...rowsOf(2000, (row) => [Number(row % 100 < 8), 0.02])]],
    ["actual_vs_expected", "band", ["y,p", ...rowsOf(200, (row) => [100.5, row % 2 ? 50.5 : 150.5])]],
    ["split_overlap", "overlap", ["x,y,p", ...rowsOf(200, (row) => [`a note on the row ${row}`, 1, 1])]],
    ["feature_drift", "psi", ["z,y,p", ...rowsOf(200, (row) => [row < 20 ? 10 * row + 0.5 : "", 1, 1])]],
  ])("a plain number does not accept %s for its %s", async (check, measure, rows) => {
    const trained = ["x,z", ...rowsOf(200, (row) => [`a note on the row ${row}`, row + 0.5])];
    const reference = folder({ "train.csv": trained.join("\n") })("train.csv");
    const under = (up_to) => checksOf(rows, check, { up_to }, { reference });
    expect(await under(100)).toMatchObject([{ message: expect.stringContaining(`stand at { ${measure}: `) }]);
    expect(await under({ [measure]: 100 })).toMatchObject([{ status: "pass" }]);
  });

  /** The champion is always right, and the challenger is wrong in half the rows of the groups a and b. */
  const RIVALS = Array.from({ length: 600 }, (_, row) => {
    const [group, truth] = ["abc"[row % 3], row % 2];
    return [group, truth, group !== "c" && row % 4 < 2 ? 1 - truth : truth, truth].join();
  });
  const rivals = (check, entry, more = {}) =>
    checksOf(["group,y,p,old", ...RIVALS], check, entry, { champion: "old", protected: ["group"], ...more });

  test("a second group that fares worse is named, and counts", async () => {
    const [one] = await rivals("subgroup_regression", { covers: ["a"] });
    expect(one).toMatchObject({ status: "warn", message: expect.stringMatching(/also passed for "b".*not cover "b"/) });
    // The rows of c are too few to rule out a loss, so that group is in doubt too.
    expect(await rivals("subgroup_regression", { covers: ["a", "b", "c"] })).toMatchObject([{ status: "pass" }]);
  });

  test("a guardrail can be accepted without the main metric", async () => {
    const checks = { challenger_performance: { guardrails: ["f1"] } };
    const judged = await rivals("challenger_performance", { covers: ["f1"] }, { checks });
    expect(judged.map(({ status }) => status)).toEqual(["fail", "pass"]);
  });

  test.each([
    ["challenger_performance", 1, ["pass", "fail"]],
    ["challenger_performance", { f1: 1 }, ["fail", "pass"]],
    ["subgroup_regression", 1, ["warn"]],
    ["subgroup_regression", { accuracy: 1, f1: 1 }, ["pass"]],
  ])("%s under up_to %j holds each metric to its own bound", async (check, up_to, statuses) => {
    const checks = { challenger_performance: { guardrails: ["f1"] } };
    expect((await rivals(check, { up_to }, { checks })).map(({ status }) => status)).toEqual(statuses);
  });

  test.each([
    ["challenger_performance", {}, "warn"],
    ["performance_thresholds", { performance_thresholds: { min_score: 0.9 } }, "fail"],
  ])("%s cannot be accepted when there is no target to measure it by", async (check, checks, status) => {
    const judged = await rivals(check, {}, { target: undefined, checks });
    expect(judged).toMatchObject([{ status, message: expect.stringContaining("measured nothing") }]);
  });
});

test("a contract has one hash in every command when a plugin has the name of a later standard check", async () => {
  const base = contract({ backend: { provider: "mock", default: leaning("billing") }, dataset: "cases.csv" });
  const at = folder({
    "cases.csv": "input,expected\na,billing\n",
    "c.yaml": { ...base, audit: { only: ["monotonicity"], checks: { monotonicity: { sample: 200 } } } },
    "node_modules/team/package.json": {
      name: "team",
      type: "module",
      decguard: { checks: { monotonicity: "./i.js" } },
    },
    "node_modules/team/i.js": `export default class {
      name = "monotonicity"; configure() {} run() { return [{ flag: "OK", detail: "Fine." }]; }
    }`,
  });
  expect((await cli(["test", at("c.yaml"), "-o", at("r.json")])).code).toBe(0);
  const again = await cli(["report", at("r.json"), "--contract", at("c.yaml")]);
  expect(again.code).toBe(0);
  expect(again.stdout).not.toContain("another contract");
});

describe("--review-exit-code", () => {
  const flag = ["--review-exit-code", "10"];
  const only = (check, settings = {}) => ({ only: [check], checks: { [check]: settings } });

  test.each([
    [only("pii_leakage"), 0, 0],
    [only("disparate_impact"), 10, 0],
    [only("disparate_impact", { blocking: true }), 1, 1],
    [only("model_card"), 2, 2],
  ])("turns only a warning into its code, and is not stored: %j", async (audit, code, stored) => {
    const run = await audited(audit, ...flag);
    expect([run.code, run.report().exit_code]).toEqual([code, stored]);
    expect((await cli(["report", run.at("a.json"), ...flag])).code).toBe(code);
  });

  test.each([["2"], ["126"], ["3.5"], ["10", "--fail-on-warn"]])("refuses %s", async (...value) => {
    expect(await audited({}, "--review-exit-code", ...value)).toMatchObject({ code: 2, stdout: "" });
  });

  test("of several runs, a failure outweighs a warning", async () => {
    const base = contract({ backend: { provider: "mock", default: leaning("billing") }, dataset: "cases.csv" });
    const at = folder({
      "cases.csv": "input,expected\na,billing\nb,shipping\n",
      "passes.yaml": { ...base, requirements: { min_accuracy: 0.5 } },
      "warns.yaml": { ...base, warnings: { min_accuracy: 0.9 } },
      "fails.yaml": { ...base, requirements: { min_accuracy: 0.9 } },
    });
    const codeOf = async (...names) => (await cli(["test", ...names.map((name) => at(`${name}.yaml`)), ...flag])).code;
    expect([await codeOf("passes", "warns"), await codeOf("warns", "fails")]).toEqual([10, 1]);
  });
});
