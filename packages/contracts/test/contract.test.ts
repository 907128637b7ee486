import {
  backendsOf,
  isDecGuardError,
  LIMITS,
  loadAuditSettings,
  loadContract,
  pathFrom,
} from "@decguard/contracts/internal";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { z } from "zod";
import { folder } from "../../../test/support/folder.js";

const VERSION = 'schema_version: "0.1"\n';
const BASE = `${VERSION}decision: {name: team, type: choice, options: [billing, shipping]}\n`;
const load = (text, options = {}) => loadContract(folder({ "c.yaml": text })("c.yaml"), options);

/** The message of the refusal, without the folder. */
async function refusal(text, options = {}) {
  const error = await load(text, options).catch((error) => error);
  expect(error).toMatchObject({ name: "DecGuardError", kind: "contract" });
  return error.message.replace(/\S*c\.yaml/, "c.yaml");
}

describe("a valid contract", () => {
  test("has its defaults filled in", async () => {
    const { contract, decision } = await load(BASE);
    expect(decision).toEqual({ name: "team", type: "choice", labels: ["billing", "shipping"] });
    expect(contract.requirements).toEqual({ max_error_rate: 0 });
    expect(contract.evaluation).toEqual({
      calibration_bins: 10,
      probability_tolerance: 0.001,
      max_concurrency: 4,
      timeout_s: 300,
      segment_by: [],
      min_segment_size: 5,
      confidence_level: 0.95,
      on_uncertain: "point",
    });
  });

  test("keeps labels as they were written, wherever they stand", async () => {
    const { contract, decision } = await load(`schema_version: 0.1
decision:
  name: 2024
  type: choice
  options: &all [10, 2, 007, 1.10, 1.1, True, no, __proto__, constructor]
  descriptions: {1.10: newer, 1.1: older, __proto__: odd}
requirements: {min_recall: {007: 0.5, __proto__: 0.6}}
backend: {provider: http, probabilities_order: *all}
policy: {routes: [{when: {selected_in: [1.10, 007]}, action: accept}, {action: abstain}]}`);
    const labels = ["10", "2", "007", "1.10", "1.1", "True", "no", "__proto__", "constructor"];
    expect(decision.labels).toEqual(labels);
    expect(contract.backend.probabilities_order).toEqual(labels);
    expect(JSON.stringify(decision.descriptions)).toBe('{"1.10":"newer","1.1":"older","__proto__":"odd"}');
    expect(JSON.stringify(contract.requirements.min_recall)).toBe('{"007":0.5,"__proto__":0.6}');
    expect(contract.policy.routes[0].when.selected_in).toEqual(["1.10", "007"]);
  });

  test("may use anchors and merges", async () => {
    const { contract } = await load(`${BASE}backend: &small {provider: mock, model: 1.10, seed: 1}
backends: {large: {<<: *small, seed: 2}, both: {<<: [{model: 007}, *small]}}`);
    expect([...backendsOf(contract)]).toEqual([
      ["default", { provider: "mock", model: "1.10", seed: 1 }],
      ["large", { provider: "mock", model: "1.10", seed: 2 }],
      ["both", { provider: "mock", model: "007", seed: 1 }],
    ]);
  });

  test("reads null as absent, except inside a provider's setting", async () => {
    const { contract } = await load(
      `${BASE}dataset: null\nwarnings:\nbackend: {provider: x, model: ~, body: {a: null}}`,
    );
    expect(contract).not.toHaveProperty("dataset");
    expect(contract.backend).toStrictEqual({ provider: "x", body: { a: null } });
  });

  test.each([
    [2, 0.02],
    [10, 0.05],
    [77, 0.1],
  ])("with systemone and %i labels tolerates %f", async (length, tolerance) => {
    const { contract } = await loadContract({
      schema_version: "0.1",
      decision: { name: "n", type: "score", levels: Array.from({ length }, (_, n) => n) },
      backends: { jev: { provider: "systemone" } },
    });
    expect(contract.evaluation.probability_tolerance).toBe(tolerance);
  });

  test("has paths relative to its folder", async () => {
    const at = folder({ "deep/c.yaml": BASE });
    const { baseDir } = await loadContract(at("deep/c.yaml"));
    expect([pathFrom(baseDir, "../a.csv"), pathFrom(baseDir, at("b.csv"))]).toEqual([at("a.csv"), at("b.csv")]);
  });
});

describe("an invalid contract", () => {
  test("shows the problems of the schema, the rules and the owners together, in the order of the file", async () => {
    const owners = { backend: async () => ({ issues: [{ path: ["scael"], message: "unknown field" }] }) };
    const text = `${BASE}backend: {provider: x, scael: 1}
requirements:
  min_acuracy: 0.9
  max_ece: 0.1
  max_ece: 10
policy:
  routes:
    - {action: fallback, backend: strong}`;
    expect(await refusal(text, { owners })).toBe(`c.yaml: invalid contract
  3:24  backend.scael: unknown field
  5:3  requirements.min_acuracy: unknown field; did you mean min_accuracy?
  7:3  max_ece: repeated key
  7:3  requirements.max_ece: must be at most 1, got 10
  10:26  policy.routes[0].backend: "strong" is not declared; the contract has default`);
  });

  test.each([
    ["requirements: {min_accuracy: '0.9'}", 'expected a number, got "0.9"'],
    ["requirements:\n  min_accuracy:", "expected a number, got nothing"],
    ["requirements: {min_accuracy}", "expected a number, got nothing"],
    ["requirements: {min_accuracy:0.9, max_ece: 0.1}", "with a space after the colon"],
    ["requirements: {min_accuracy=0.9}", "with a space after the colon"],
    ["requirements: {min_accuracy 0.9}", "min_accuracy 0.9: has no value"],
    ["requirements: {min_accuracy: 0,9}", "9: a comma ends the value before it"],
    ["requirements: {min_recall: {shipping: 0.5, billing:0.9}}", "with a space after the colon"],
    ["backends: {own: {provider: plugin, strict:true}}", "strict:true: write a setting as name: value"],
    ["backends: {own: {provider: mock, model: small, and quick}}", "put quotes around text that holds a comma"],
    ["requirements: {min_accuracy: .nan}", "min_accuracy: expected a number"],
    ["requirements: {__proto__: {min_accuracy: 1}}", "requirements.__proto__: unknown field"],
    ["backends: {__proto__: {provider: mock}}", "backends.__proto__: must start with a letter"],
    ["requirements: {min_recall: {biling: 0.5}}", "did you mean billing?"],
    ["requirements: {min_recall: {billing: 5}}", "min_recall.billing: must be at most 1"],
    ["requirements: {min_coverage: 0.5}", "needs evaluation.confidence_threshold"],
    ["warnings: {min_average_precision: 0.5}", "for noul decisions only"],
    ["warnings: {max_ordinal_mae: 0.5}", "for score decisions only"],
    ["warnings: {min_segment_accuracy: 0.5}", "needs evaluation.segment_by"],
    ["warnings: {max_accept_error_rate: 0.5}", "needs a policy with an accept route"],
    ["regression: {warnings: {max_segment_accuracy_drop: 0.1}}", "needs regression.segment_by"],
    ["production: {requirements: {min_threshold_coverage: 0.1}}", "needs evaluation.confidence_threshold"],
    ["evaluation: {on_uncertain: warm}", "did you mean warn?"],
    ["evaluation: {calibration_bins: 1.5}", "expected a whole number"],
    ["evaluation: {probability_tolerance: 0}", "must be above 0"],
    ["properties: {typo: {}}", "needs a limit"],
    ["properties: {inversion: {max_flip_rate: 0, rewrites: [{find: a, replace: b}]}}", "for noul decisions only"],
    ["properties: {monotonic: {field: age}}", "needs a label to watch"],
    ["properties: {counterfactual: {max_flip_rate: 0}}", "needs fields or terms"],
    ["fuzz: {confirm_repeats: 1}", "must be 0, or 2 or more"],
    ["audit: {favourable: [sales]}", 'favourable[0]: "sales" is not a label'],
    ["audit: {groups: {band: {from: age, cuts: [60, 25]}}}", "must rise"],
    ["backends: {default: {provider: mock}}", "reserved"],
    ["backends: {a b: {provider: mock}}", "must start with a letter"],
    ["backend: {provider: http, body: {text: {{input}}}}", "put quotes around"],
    ["policy: {routes: [{action: accept}, {action: accept}]}", "routes[0]: only the last route"],
    ["dataset: !!js/function x", "YAML tags are not allowed"],
    ["dataset: {colums: {}}", "did you mean columns?"],
    ["dataset: *nothing", "no anchor"],
    ["dataset: [a", "not valid YAML or JSON"],
    ["---\na: 1", "one document"],
  ])("%s", async (section, message) => {
    const lines = (await refusal(BASE + section)).split("\n");
    expect(lines.join("\n")).toContain(message);
    expect(lines).toHaveLength(2);
  });

  test.each([
    ["type: choice", "options: is required"],
    ["type: choice, levels: [a, b]", "takes options"],
    ["type: choice, options: [a]", "needs 2 or more"],
    ["type: choice, options: [1, '1']", 'repeats "1"'],
    ["type: choice, options: [a, ' b']", "must not start or end with a space"],
    ["type: choice, options: [a, '']", "must not be empty"],
    ["type: noul, labels: [a, b, c]", "at most 2"],
    ["type: noul, descriptions: {maybe: x}", '"maybe" is not a label'],
  ])("decision with %s", async (fields, message) => {
    expect(await refusal(`${VERSION}decision: {name: d, ${fields}}`)).toContain(message);
  });

  test("that cannot be read says why", async () => {
    await expect(loadContract(folder()("none.yaml"))).rejects.toThrow("no such file");
    expect(await refusal(Buffer.from(`\ufeff${BASE}`, "utf16le"))).toContain("not UTF-8");
    expect(await refusal("# to do")).toContain("the file is empty");
    expect(await refusal(`${BASE}warnings:\n\tmax_ece: 1`)).toContain("4:1  YAML is indented with spaces");
    expect(await refusal(BASE.replace(": ", ":\u00a0"))).toContain("1:15  a no-break space");
  });

  test("is a DecGuardError, whatever its bytes", async () => {
    const tokens = [
      ..."{}[],:-?#|>'\"\n\t ",
      ": ",
      "&a ",
      "*a ",
      "<<: ",
      "!",
      "!!set ",
      "null",
      "1",
      "backend",
      "policy",
      "__proto__",
    ];
    const soup = fc.array(fc.constantFrom(...tokens), { maxLength: 12 }).map((parts) => parts.join(""));
    const starts = fc.constantFrom(
      "",
      BASE,
      `${BASE}backend: `,
      `${BASE}policy:\n  routes: `,
      `${BASE}audit:\n  checks: `,
    );
    const texts = fc.oneof(fc.uint8Array().map(Buffer.from), {
      weight: 6,
      arbitrary: fc.tuple(starts, soup).map((parts) => parts.join("")),
    });
    const check = (text) => load(text).then(({ hash }) => hash.length === 71, isDecGuardError);
    await fc.assert(fc.asyncProperty(texts, check), { seed: 1, numRuns: 600 });
  });
});

describe("limits", () => {
  const many = (length, item) => Array.from({ length }, (_, n) => item(n));
  const withSetting = (value) => `${BASE}backend: {provider: x, value: ${value}}`;
  const withLabels = (count) => `${VERSION}decision: {name: d, type: choice, options: [${many(count, (n) => n)}]}`;
  const nested = (levels) => withSetting("[".repeat(levels - 2) + "]".repeat(levels - 2));

  test.each([
    ["larger than 1 MB", (size) => `${BASE}#`.padEnd(size, "x"), LIMITS.contractBytes],
    ["more than 64 levels", nested, 64],
    ["at most 10000", withLabels, 10_000],
    ["more than 100 times", (count) => withSetting(`[&a x, ${many(count, () => "*a")}]`), 100],
  ])("%s", async (message, make, bound) => {
    await load(make(bound));
    expect(await refusal(make(bound + 1))).toContain(message);
  });

  test.each([
    [
      "empty lists that multiply",
      withSetting(`[&a0 [], ${many(30, (n) => `&a${n + 1} [*a${n}, *a${n}, *a${n}]`)}]`),
      "aliases",
    ],
    ["a list that holds itself", withSetting("&a [*a]"), "aliases"],
    ["a map that merges itself", withSetting("&a {<<: *a}"), "aliases"],
    ["brackets without end", nested(20_000), "more than 64 levels"],
    ["thousands of unknown keys", `${BASE}warnings: {${many(20_000, (n) => `k${n}: 1`)}}`, "and more"],
  ])("%s are refused", async (_, text, message) => {
    expect(await refusal(text)).toContain(message);
  });
});

describe("the hash", () => {
  const hashOf = async (text, options = {}) => (await load(text, options)).hash;
  const plain = {
    schema_version: "0.1",
    decision: { name: "spam", type: "noul" },
    dataset: "cases.jsonl",
    requirements: { min_accuracy: 0.9 },
    properties: { typo: { max_flip_rate: 0.1 } },
  };
  // SHA-256 of this contract's JSON with sorted keys and the dataset as {"path": …}. It must never change.
  const PINNED = "sha256:fb4cae45efab1c864dea2f72b7db6c28d8735f3fbd3db0115d27221e8f0d2957";

  test.each([
    ["YAML", stringify(plain)],
    ["JSON with tabs", JSON.stringify(plain, null, "\t")],
    [
      "sorted, with a BOM, CRLF and a comment",
      `\ufeff# hello\n${stringify(plain, { sortMapEntries: true })}`.replaceAll("\n", "\r\n"),
    ],
    [
      "defaults spelled out",
      `schema_version: 0.1
decision: {name: spam, type: noul, labels: [yes, no]}
dataset: {path: cases.jsonl}
backends: {}
evaluation: {calibration_bins: 10, probability_tolerance: 1e-3, confidence_threshold: null}
requirements: {min_accuracy: 0.90, max_error_rate: 0}
regression: {warnings: {}, max_error_rate_increase: 0}
properties: {typo: {max_flip_rate: .1, enabled: true, samples: 2}}`,
    ],
  ])("is the same for %s", async (_, text) => {
    expect(await hashOf(text)).toBe(PINNED);
  });

  test("is the same for the loaded contract, loaded again", async () => {
    expect((await loadContract((await loadContract(plain)).contract)).hash).toBe(PINNED);
  });

  test("changes with any value, and with the order of labels", async () => {
    const changes = [
      { decision: { ...plain.decision, labels: ["no", "yes"] } },
      { requirements: { min_accuracy: 0.91 } },
      { evaluation: { probability_tolerance: 0.01 } },
      { audit: {} },
      { backend: { provider: "mock" } },
      { backend: { provider: "mock", seed: 1 } },
      {},
    ];
    const hashes = await Promise.all(changes.map((change) => hashOf({ ...plain, ...change })));
    expect(new Set(hashes).size).toBe(changes.length);
  });

  test("leaves out a provider's defaults", async () => {
    const owners = { backend: async () => ({ issues: [], schema: z.object({ scale: z.number().default(20) }) }) };
    const [bare, spelled, other] = await Promise.all(
      ["", "scale: 20", "scale: 5"].map((scale) => hashOf(`${BASE}backend: {provider: x, ${scale}}`, { owners })),
    );
    expect(spelled).toBe(bare);
    expect(other).not.toBe(bare);
  });
});

test("audit settings are read from any file that has the section", async () => {
  const at = folder({ "good.yaml": "other: 1\naudit: {positive: 1.10}", "bad.yaml": "audit: {protcted: []}" });
  expect(await loadAuditSettings(at("good.yaml"))).toMatchObject({ positive: "1.10", min_group_size: 30 });
  await expect(loadAuditSettings(at("bad.yaml"))).rejects.toThrow(
    "1:9  audit.protcted: unknown field; did you mean protected?",
  );
});
