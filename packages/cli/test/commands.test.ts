import { existsSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { contract, leaning, TICKETS } from "../../../test/support/models.js";
import { COMMANDS } from "../src/commands/index.js";
import { cli, json } from "./support.js";

const rules = [
  { contains: "charge", probabilities: leaning("billing") },
  { contains: "parcel", probabilities: leaning("shipping") },
];

function project() {
  const at = folder({
    "decguard.yaml": contract({
      backend: { provider: "mock", rules, default: leaning("technical") },
      backends: { random: { provider: "mock" } },
      dataset: "cases.jsonl",
      requirements: { min_accuracy: 0.9 },
      warnings: { max_ece: 0.05 },
      properties: { typo: { edits: 6, max_flip_rate: 0 }, whitespace: { max_flip_rate: 0 } },
      regression: { max_accuracy_drop: 0.1 },
      production: { requirements: { min_accuracy: 0.9 } },
      policy: { routes: [{ when: { confidence_gte: 0.8 }, action: "accept" }, { action: "abstain" }] },
    }),
    "cases.jsonl": jsonLines(TICKETS),
    "few.csv": "input,expected\na charge,billing\n",
  });
  return { at, path: at("decguard.yaml") };
}

test("test exits with 0 for a warning, and with 1 for a failure or --fail-on-warn", async () => {
  const { path } = project();
  expect(await cli(["test", path])).toMatchObject({ code: 0, stdout: expect.stringMatching(/^WARN/), stderr: "" });
  expect((await cli(["test", path, "--fail-on-warn"])).code).toBe(1);
  expect(await cli(["test", path, "-b", "random"])).toMatchObject({ code: 1, stdout: expect.stringMatching(/^FAIL/) });
});

test("test's flags reach the run", async () => {
  const { at, path } = project();
  expect(await json(["test", path, "-d", at("few.csv"), "--max-concurrency", "2", "--no-healthcheck"])).toMatchObject({
    dataset: { n_cases: 1 },
    evaluation: { max_concurrency: 2 },
    health: null,
  });
  expect(
    await json(["test", path, "--all", "--sample", "3", "--seed", "-4", "-p", "typo", "--no-minimize"]),
  ).toMatchObject({
    mode: "all",
    dataset: { n_cases: 3 },
    properties: { seed: -4, fuzz: { minimize: false }, summaries: [{ property: "typo" }] },
  });
});

test("--dry-run counts and writes nothing", async () => {
  const { at, path } = project();
  expect(await cli(["test", path, "--dry-run", "-o", at("r.json")])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^24 model calls/),
  });
  expect((await cli(["fuzz", path, "--dry-run"])).stdout).toMatch(
    /^up to 1125 model calls.*96 for the properties.*up to 1000 to shrink/s,
  );
  expect(await json(["fuzz", path, "--dry-run", "--max-calls", "200"])).toMatchObject({ most: 200 });
  expect(existsSync(at("r.json"))).toBe(false);
});

test("fuzz prints a replay command that works", async () => {
  const { at, path } = project();
  const fuzzed = await cli(["fuzz", path, "-o", at("fuzz.json"), "--save-failures", at("hard.jsonl")]);
  expect(fuzzed).toMatchObject({ code: 1, stderr: expect.stringMatching(/^note: saved \d+ failing inputs/) });
  const command = /decguard (replay .*)/.exec(fuzzed.stdout)[1].split(" ");
  expect(await cli(command)).toMatchObject({ code: 1, stdout: expect.stringContaining("1 of 1 failure reproduced") });
  expect((await cli(["report", at("fuzz.json")])).stdout).toBe(fuzzed.stdout);
});

test("report, diff, threshold and merge work on stored reports", async () => {
  const { at, path } = project();
  await cli(["test", path, "-o", at("good.json")]);
  for (const index of [1, 2]) {
    expect((await cli(["test", path, "-b", "random", "--shard", `${index}/2`, "-o", at(`${index}.json`)])).code).toBe(
      0,
    );
  }
  const codes = async (...lines) => {
    const found = [];
    for (const line of lines) found.push((await cli(line)).code);
    return found;
  };
  expect(await codes(["merge", at("1.json")], ["merge", at("1.json"), at("2.json"), "-o", at("bad.json")])).toEqual([
    2, 1,
  ]);
  expect(
    await codes(["report", at("good.json")], ["report", at("good.json"), "--fail-on-warn"], ["report", at("bad.json")]),
  ).toEqual([0, 1, 1]);
  const diff = ["diff", at("good.json"), at("bad.json")];
  expect(await codes(diff, [...diff, "-c", path])).toEqual([0, 1]);
  expect((await json([...diff, "-s", "locale"])).segments).toHaveLength(2);
  const threshold = ["threshold", at("good.json"), "--max-error"];
  expect(
    await codes(
      [...threshold, "0.2"],
      [...threshold, "0.2", "--confidence-level", "0.9999"],
      [...threshold, "0.2", "--selected-in", "billing"],
    ),
  ).toEqual([0, 1, 1]);
});

test("check reads standard input, and merge its partials", async () => {
  const { path } = project();
  const input = jsonLines([{ probabilities: leaning("billing"), outcome: "shipping" }]);
  expect((await cli(["check", path, "-d", "-"], { input })).code).toBe(1);
  const part = await cli(["check", path, "-d", "-", "--partial", "-f", "json", "--workers", "1"], { input });
  expect(part.code).toBe(0);
  expect(await json(["merge", "-"], { input: part.stdout.repeat(2) })).toMatchObject({
    status: "fail",
    metrics: { counts: { total: 2 } },
  });
});

test("run exits with 0 for every action", async () => {
  const { path } = project();
  expect(await json(["run", path, "a charge", "--id", "r1"])).toMatchObject({
    action: "accept",
    route: 0,
    backend: null,
    result: { case_id: "r1" },
  });
  expect(await cli(["run", path, '{"a": 1}', "--input-json", "-b", "random"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("abstain"),
  });
});

test("export --check exits with 1 until the file is written", async () => {
  const { at, path } = project();
  const line = ["export", path, "-o", at("policy.json")];
  expect(await cli([...line, "--check"])).toMatchObject({ code: 1, stdout: expect.stringContaining("out of date") });
  expect((await cli(line)).code).toBe(0);
  expect((await cli([...line, "--check"])).code).toBe(0);
  expect((await cli(["export", path])).stdout).toBe(readFileSync(at("policy.json"), "utf8"));
});

test("audit takes its options from flags over a configuration", async () => {
  const rows = Array.from(
    { length: 400 },
    (_, n) => `${n},${n % 2 ? "f" : "m"},${n % 4 < 2 ? "ok" : "bad"},${n % 2 ? 0.2 : 0.8}`,
  );
  const at = folder({
    "scored.csv": `id,sex,truth,p\n${rows.join("\n")}`,
    "config/audit.yaml": {
      audit: {
        target: "truth",
        prediction: "p",
        positive: "ok",
        model_card: "card.yaml",
        checks: { disparate_impact: { blocking: true } },
      },
    },
    "config/card.yaml": { intended_use: "a", training_data_source: "b", legal_basis: "c" },
  });
  const audit = [
    "audit",
    at("scored.csv"),
    "--config",
    at("config/audit.yaml"),
    "--protected",
    "sex",
    "--only",
    "disparate_impact",
    "--only",
    "model_card",
  ];
  const unfair = await cli(audit);
  expect(unfair).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/binary \(inferred\).*pass {2}model_card.*Groups by sex/s),
  });
  expect((await cli([...audit, "--threshold", "0.1", "--task", "binary"])).code).toBe(0);
  expect(await cli([...audit, "--threshold", "7"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--threshold"),
  });
  expect((await cli([...audit.slice(0, 4), "--only", "feature_drift"])).code).toBe(2);
});

test("init prints the next command, and validate a summary with the hash", async () => {
  const at = folder({ "data.csv": "text,label\na b,x\nc d,y\n" });
  const { stdout } = await cli(["init", at(), "--from", at("data.csv"), "--provider", "http"]);
  expect(stdout).toMatch(/input +"text".*next\n.*backend.url.*\n {2}decguard test \S+decguard.yaml\n$/s);
  expect((await cli(["validate", at("decguard.yaml")])).stdout).toMatch(
    /is valid.*default \(http\).*2 cases, 2 labelled.*sha256:[0-9a-f]{64}\n$/s,
  );
});

test("a terminal gets a progress bar that is wiped before the result", async () => {
  const at = folder({
    "decguard.yaml": contract({
      backend: { provider: "mock" },
      dataset: "cases.jsonl",
      evaluation: { max_requests_per_s: 40 },
    }),
    "cases.jsonl": jsonLines(TICKETS),
  });
  const { stderr } = await cli(["test", at("decguard.yaml")], { errWidth: 80 });
  expect(stderr).toMatch(/cases {2}█+░* {2}\d+\/24 {2}[\d.]+\/s {2}\d+ s left/);
  expect(stderr.endsWith("\r\x1b[K")).toBe(true);
});

test.each(COMMANDS.map((command) => command.paths[0][0]))("%s --help gives examples", async (name) => {
  const { code, stdout } = await cli([name, "--help"]);
  expect(code).toBe(0);
  expect(stdout).toMatch(new RegExp(`Usage\n  decguard ${name}.*Examples\n.*decguard ${name}`, "s"));
  expect((await cli(["help", name])).stdout).toBe(stdout);
  expect((await cli(["--help"])).stdout).toContain(`\n  ${name} `);
});

test("help names the value of every flag, and calls it a number only if the flag reads one", async () => {
  const sources = new URL("../src/", import.meta.url);
  const files = readdirSync(sources, { recursive: true }).filter((file) => file.endsWith(".ts"));
  const source = files.map((file) => readFileSync(new URL(file, sources), "utf8")).join();
  for (const name of COMMANDS.map((command) => command.paths[0][0])) {
    const { stdout } = await cli([name, "--help"]);
    for (const [, flag, value] of stdout.matchAll(/^ +(?:-\w, )?(--[\w-]+) ([A-Z/]+) /gm)) {
      expect.soft(value, `add ${flag} to PLACEHOLDERS in help.ts`).not.toBe("VALUE");
      const isNumber = source.includes(`numberFlag("${flag}"`);
      expect.soft(["N", "SHARE", "AMOUNT"].includes(value), `${name} ${flag} ${value}`).toBe(isNumber);
    }
  }
});

describe("a usage error exits with 2, with a message and no output", () => {
  test.each([
    ["", "name a command"],
    ["tset", 'unknown command "tset"'],
    ["--frobnicate", "unknown flag --frobnicate\n  the command comes first"],
    ["--verison", "unknown flag --verison; did you mean --version?"],
    ["test --datset cases.csv CONTRACT", "unknown flag --datset; did you mean --dataset?"],
    ["test CONTRACT --all --datset=cases.csv", "unknown flag --datset; did you mean --dataset?"],
    ["test CONTRACT -dataset cases.csv", "unknown flag -dataset; did you mean --dataset?"],
    ["test CONTRACT --out r.json", "unknown flag --out; did you mean --output?"],
    ["test CONTRACT -x", "unknown flag -x\n  see decguard test --help"],
    ["fuzz CONTRACT --no-minimise", "unknown flag --no-minimise; did you mean --no-minimize?"],
    ["fuzz CONTRACT --no-minimize --seed -3 --seeed 4", "unknown flag --seeed; did you mean --seed?"],
    ["merge a.json b.json --ouptut c.json", "unknown flag --ouptut; did you mean --output?"],
    ["compare a.json --fromat json b.json", "unknown flag --fromat; did you mean --format?"],
    ["check CONTRACT --datasets log.jsonl", "unknown flag --datasets; did you mean --dataset?"],
    ["test CONTRACT --all=true", "--all takes no value; write --all or --no-all"],
    ["export -- --a --b", "it takes decguard export [CONTRACT]"],
    ["tset --help", "unknown command"],
    ["test --frobnicate", "--frobnicate"],
    ["export a b", "it takes decguard export [CONTRACT]"],
    ["test CONTRACT -o", "decguard test --help"],
    ["test CONTRACT -f yaml", "--format takes one of"],
    ["test CONTRACT --sample many", "--sample takes a number"],
    ["test CONTRACT --shard 2", "I/N"],
    ["test CONTRACT --shard 0/2", "from 1 to 2"],
    ["test CONTRACT --all=yes", "decguard test --help"],
    ["test CONTRACT -h=1", "decguard test --help"],
    ["test missing.yaml", "cannot read missing.yaml"],
    ["fuzz CONTRACT -p injection", "does not enable"],
    ["diff only.json", "decguard diff --help"],
    ["report CONTRACT", "not a DecGuard report"],
    ["threshold r.json", "decguard threshold --help"],
    ["check CONTRACT", "--dataset"],
    ["run CONTRACT", "give the input"],
    ["run CONTRACT { --input-json", "not valid JSON"],
    ['run CONTRACT {"a":{"b":1,"b":2}} --input-json', 'the key "b" is repeated'],
    ["test CONTRACT --seed -1 --max-cost -.5", "--max-cost takes a number of 0 or more, not -0.5"],
    ["run CONTRACT 7 --input-json", "text or an object"],
    ["export CONTRACT --check", "--check needs"],
    ["audit t.csv --task ranking", "--task takes"],
    ["merge", "decguard merge --help"],
    ["init --expected team", "--from"],
  ])("%s", async (line, message) => {
    const { path } = project();
    const { code, stdout, stderr } = await cli(
      line
        .split(" ")
        .filter(Boolean)
        .map((word) => word.replace("CONTRACT", path)),
    );
    expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
    expect(stderr).toMatch(/^error: /);
    expect(stderr).toContain(message);
    expect(stderr).not.toMatch(/unexpected|\n +at /);
  });
});

test("a user's text in an error stays text", async () => {
  const { stderr } = await cli(["test", "\x1b[2Jx\n::error::y"]);
  expect(stderr).toBe("error: cannot read \\u001b[2Jx\n\\::error::y: no such file or folder\n");
});
