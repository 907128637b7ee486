import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defaultChecks, discoverPluginChecks, ModelGate } from "@decguard/audit";
import { checksSchema, openSuite, readAuditTable, reviewAudit } from "@decguard/audit/internal";
import { formatIssue, loadAuditSettings, loadContract } from "@decguard/contracts/internal";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { folder } from "../../../test/support/folder.js";
import { settingsOf } from "./support.js";

const plugin = (name, check, source) => ({
  [`node_modules/${name}/package.json`]: {
    name,
    version: "1.0.0",
    type: "module",
    decguard: { checks: { [check]: "./index.js" } },
  },
  [`node_modules/${name}/index.js`]: source,
});

/** It imports nothing from DecGuard. */
const ROW_COUNT = `export default class {
  name = "row_count";
  least = 1;
  configure({ least = 1 }) { if (typeof least !== "number") throw new Error("least must be a number"); this.least = least; }
  run({ inputs }) { return [{ flag: inputs.length < this.least ? "TOO_FEW" : "OK", detail: "counted", blocking: true }]; }
}`;

const context = { inputs: ["one", "two"] };
const namesOf = (checks) => checks.map(({ name }) => name);

async function auditIn(files, section, options = {}) {
  const notices = [];
  const settings = settingsOf({ include_plugins: true, ...section });
  const suite = await openSuite(settings, {
    baseDir: folder(files)(),
    onNotice: (text) => notices.push(text),
    ...options,
  });
  return { ...(await suite.run(context)), notices };
}

describe("plugins", () => {
  const files = plugin("rows", "row_count", ROW_COUNT);

  test("are found, and left out on request", async () => {
    const baseDir = folder(files)();
    expect(namesOf(await discoverPluginChecks({ baseDir }))).toContain("row_count");
    expect(namesOf(await defaultChecks({ baseDir }))).toContain("row_count");
    for (const off of [
      { includePlugins: false },
      { include_plugins: false },
      { checks: { row_count: { enabled: false } } },
    ]) {
      expect(namesOf(await defaultChecks({ baseDir, ...off }))).not.toContain("row_count");
    }
  });

  test("get their settings, and the user has the last word on blocking", async () => {
    expect((await auditIn(files, {})).status).toBe("pass");
    expect((await auditIn(files, { checks: { row_count: { least: 3 } } })).status).toBe("fail");
    expect((await auditIn(files, { checks: { row_count: { least: 3, blocking: false } } })).status).toBe("warn");
    await expect(auditIn(files, { checks: { row_count: { least: "3" } } })).rejects.toThrow(
      "audit.checks.row_count: least must be a number",
    );
  });

  test.each([
    ["does not parse", plugin("bad", "odd", "export default {{"), "failed to load"],
    ["is no class", plugin("bad", "odd", "export default 3"), "it is not a class"],
    ["has no run", plugin("bad", "odd", "export default class { name = 'odd' }"), "run: must be a method"],
    [
      "throws when built",
      plugin("bad", "odd", "export default class { constructor() { throw new Error('no licence') } }"),
      "no licence",
    ],
    [
      "has a rival",
      { ...plugin("a", "odd", "export default class { name = 'odd'; run() {} }"), ...plugin("b", "odd", "") },
      "a and b both",
    ],
  ])("one that %s warns, and fails only if required", async (_, files, cause) => {
    const report = await auditIn(files, { checks: { odd: { setting: 1 } } });
    expect(report).toMatchObject({ status: "warn", notices: [expect.stringContaining(cause)] });
    expect(report.findings.find(({ check }) => check === "odd")).toMatchObject({
      flag: "NOT_RUN",
      detail: expect.stringContaining(cause),
    });
    expect(await auditIn(files, { require: ["odd"] })).toMatchObject({ status: "fail", exitCode: 1 });
  });

  const named = (name) => plugin("team", name, ROW_COUNT.replace("row_count", name));
  const flagsOf = ({ findings }) => Object.fromEntries(findings.map(({ check, flag }) => [check, flag]));

  test("one with a standard check's name runs beside it, under its package's name", async () => {
    const checks = { feature_drift: { max_mean_shift: 1 }, "team:feature_drift": { least: 3 } };
    const report = await auditIn(named("feature_drift"), { checks });
    expect(flagsOf(report)).toMatchObject({ feature_drift: "NOT_APPLICABLE", "team:feature_drift": "TOO_FEW" });
    expect(report).toMatchObject({ status: "fail", notices: [] });
    const alone = await auditIn(named("feature_drift"), { checks: { feature_drift: { enabled: false } } });
    expect(flagsOf(alone)["team:feature_drift"]).toBe("OK");
  });

  test("only takes in one that has the name of the standard check that it names", async () => {
    const ranWith = async (name) => Object.keys(flagsOf(await auditIn(named("feature_drift"), { only: [name] })));
    expect(await ranWith("feature_drift")).toEqual(["feature_drift", "team:feature_drift"]);
    expect(await ranWith("team:feature_drift")).toEqual(["team:feature_drift"]);
  });

  test("one whose name became standard later keeps it and its settings, and the standard check gives way", async () => {
    const files = named("monotonicity");
    const own = { monotonicity: { least: 3 } };
    const both = await auditIn(files, {
      checks: { ...own, "decguard:monotonicity": { features: { a: "increasing" } } },
    });
    expect(flagsOf(both)).toMatchObject({ monotonicity: "TOO_FEW", "decguard:monotonicity": "NOT_RUN" });
    expect(flagsOf(await auditIn(files, { checks: own, only: ["monotonicity"] }))).toEqual({ monotonicity: "TOO_FEW" });
    expect((await auditIn(files, { require: ["monotonicity"] })).status).toBe("pass");
    await expect(auditIn(files, { checks: { "decguard:monotonicity": { least: 3 } } })).rejects.toThrow("least");
  });

  test.each([
    ["supported_tasks = ['regression'];", "supported_tasks is not read; did you mean supportedTasks?"],
    ["get blockng() { return false; }", "blockng is not read; did you mean blocking?"],
    ["supported_tasks = []; supportedTasks = ['binary']; config = {};", /^counted$/],
  ])("a member such as %s is pointed out if it looks misspelt", async (member, detail) => {
    const source = ROW_COUNT.replace("least = 1;", `least = 1; ${member}`);
    const { findings } = await auditIn(plugin("rows", "row_count", source), { require: ["row_count"] });
    expect(findings.at(-1).detail).toMatch(detail);
  });

  test("in plain JavaScript, an unusable one is reported on standard error and the process ends", () => {
    const script = `import { BaseCheck, ModelGate, defaultChecks } from "${new URL("../dist/index.js", import.meta.url)}";
      class Mine extends BaseCheck { name = "mine"; get blocking() { return false; } async run() { return [this.result("ODD", "odd")]; } }
      const report = await new ModelGate({ checks: [...(await defaultChecks()), new Mine()] }).run({ inputs: ["a"] });
      console.log(report.status);`;
    const at = folder({ ...plugin("bad", "odd", "export default 3"), "main.mjs": script });
    expect(spawnSync(process.execPath, ["main.mjs"], { cwd: at(), encoding: "utf8" })).toMatchObject({
      status: 0,
      stdout: "warn\n",
      stderr: 'warning: the plugin "odd" (bad 1.0.0) failed to load: it is not a class\n',
    });
  });
});

test("a gate with no options runs the standard suite, but not in place of a bare list of checks", async () => {
  const { findings, status } = await new ModelGate().run({ inputs: ["write to kim@example.com"] });
  expect(findings.map(({ check }) => check)).toEqual(namesOf(await defaultChecks({ includePlugins: false })));
  expect(status).toBe("fail");
  expect(() => new ModelGate([{ name: "mine", run() {} }])).toThrow("{ checks: [...] }");
});

describe("settings", () => {
  test("only takes checks and categories, and keeps what is required", async () => {
    const checks = await defaultChecks({ only: ["security", "calibration"], require: ["model_card"] });
    expect(namesOf(checks)).toEqual([
      "calibration",
      "model_card",
      "pii_leakage",
      "report_injection",
      "adversarial_robustness",
    ]);
    expect(await new ModelGate({ checks }).run(context)).toMatchObject({
      status: "fail",
      counts: { fail: 1, skipped: 3, pass: 1 },
    });
  });

  test("may name a check that is given in code", async () => {
    const checks = [{ name: "mine", run: () => [{ flag: "ODD", detail: "odd" }] }];
    const report = await auditIn(
      {},
      { only: ["mine"], require: ["mine"], checks: { mine: { blocking: false } } },
      { checks },
    );
    expect(report).toMatchObject({ status: "warn", findings: [{ check: "mine", flag: "ODD" }] });
    await expect(auditIn({}, { checks: { mine: { limit: 1 } } }, { checks })).rejects.toThrow("takes no settings");
  });

  test("have all their faults reported at once, with paths", async () => {
    const settings = settingsOf({
      only: ["fairnes"],
      require: ["constructor", "pii_leakage"],
      checks: {
        disparate_impac: {},
        equalised_odds: { max_gap: 10, max_gapp: 1 },
        performance_thresholds: { metric: "rmse", min_score: 0.5 },
        pii_leakage: { enabled: false },
      },
    });
    expect((await reviewAudit(settings, { baseDir: folder()() })).issues.map(formatIssue)).toEqual([
      'checks.disparate_impac: unknown check "disparate_impac"; did you mean disparate_impact?',
      'only[0]: unknown check or category "fairnes"; did you mean fairness?',
      'require[0]: unknown check "constructor"; if a plugin provides it, install that',
      "require[1]: pii_leakage is required, but not enabled",
      "checks.equalised_odds.max_gap: must be at most 1, got 10",
      "checks.equalised_odds.max_gapp: unknown field; did you mean max_gap?",
      "checks.performance_thresholds.min_score: does not fit rmse; use max_error",
    ]);
    await expect(defaultChecks({ minGroupSize: 0 })).rejects.toThrow("min_group_size: must be at least 1");
  });

  test("spelled out at their defaults leave the contract's hash as it is", async () => {
    const hashOf = async (checks) => {
      const contract = { schema_version: "0.1", decision: { name: "d", type: "noul" }, audit: { checks } };
      return (await loadContract(contract, { owners: { audit: reviewAudit } })).hash;
    };
    expect(await hashOf({ disparate_impact: { max_gap: 0.1, enabled: true } })).toBe(await hashOf({}));
    expect(await hashOf({ disparate_impact: { max_gap: 0.2 } })).not.toBe(await hashOf({}));
  });

  test("are described for editors", () => {
    const { properties } = z.toJSONSchema(checksSchema, { io: "input" });
    expect(properties.calibration.properties.max_ece).toMatchObject({ default: 0.1, description: expect.any(String) });
  });
});

describe("the lending example", () => {
  const example = (name = "") => fileURLToPath(new URL(`../../../examples/lending/${name}`, import.meta.url));

  test("has the files that its script writes", () => {
    const at = folder();
    execFileSync(process.execPath, [example("generate.js"), at()]);
    for (const name of ["predictions.csv", "training.csv"])
      expect(readFileSync(at(name), "utf8")).toBe(readFileSync(example(name), "utf8"));
  });

  test("shows what was planted in it, and runs its plugin", async () => {
    const settings = await loadAuditSettings(example("audit.yaml"), { audit: reviewAudit });
    const { context } = await readAuditTable(example("predictions.csv"), settings, example());
    const suite = await openSuite(settings, { baseDir: example() });
    const { status, findings } = await suite.run(context);
    const risks = findings.filter(({ flag }) => flag.endsWith("_RISK"));
    expect(status).toBe("warn");
    expect(risks.map(({ check, metadata }) => [check, metadata.feature ?? metadata.attribute])).toEqual([
      ["disparate_impact", "sex"],
      ["equalised_odds", "sex"],
      ["subgroup_calibration", "sex"],
      ["proxy_correlation", "employment"],
      ["feature_drift", "amount"],
    ]);
    expect(findings.at(-1)).toMatchObject({ check: "beats_baseline", flag: "OK" });
  });
});

test.each([
  ["docs/writing-checks.md", /^fail\n$/],
  ["packages/audit/README.md", /^disparate_impact NOT_APPLICABLE /],
])("the first example in %s runs", (page, output) => {
  const text = readFileSync(new URL(`../../../${page}`, import.meta.url), "utf8");
  const code = /```js\n(.*?)```/s
    .exec(text)[1]
    .replace("@decguard/audit", new URL("../dist/index.js", import.meta.url).href);
  expect(
    execFileSync(process.execPath, ["main.mjs"], { cwd: folder({ "main.mjs": code })(), encoding: "utf8" }),
  ).toMatch(output);
});
