import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { CallableBackend, runCompare, runTest } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { everyDocument } from "../../../test/support/documents.js";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { contract, keywords, leaning, runRows, scripted, TICKETS, times, view } from "../../../test/support/models.js";
import { BIN, casesOf, contractOf, golden, LABELS, modelOf } from "./support/pages.js";

const [B, S] = ["billing", "shipping"];

const HOSTILE =
  "</script>]]><b>[go](https://example.com) @octocat #12 `x`|\x1b[31m\x9b\x07\u202e\n::error::boom\r##[error]x\x00\ud800";

describe("users' text stays text", () => {
  test("in every view of every document", async () => {
    for (const [name, document] of Object.entries(await everyDocument(HOSTILE))) {
      const [text, markdown, junit, json] = await Promise.all(
        ["text", "markdown", "junit", "json"].map((format) => view(document, format)),
      );
      for (const output of [text, markdown, junit, json]) {
        expect(output.replaceAll("\n", ""), name).not.toMatch(/\p{Cc}|\p{Cs}|##\[/u);
        expect(output, name).not.toMatch(/^\s*::/m);
      }
      expect(text, name).not.toContain("\u202e");
      expect(JSON.parse(json), name).toEqual(JSON.parse(JSON.stringify(document)));

      const prose = markdown.replace(/^(`{3,})\w*\n.*?\n\1$/gms, "").replace(/(?<!\\)(`+) .*? \1(?!`)/g, "");
      expect(prose, name).not.toMatch(/<|(?<!\\)[[\]`]|@\w|#\d+\b(?!;)|:\/\//);
      expect(
        junit.replace(
          /<\/?(\?xml|testsuites?|testcase|failure|error|skipped|system-out)\b( [\w-]+="[^"<>]*")*\??>/g,
          "",
        ),
        name,
      ).not.toMatch(/[<>]|&(?!\w+;)/);
    }
  });

  test("and is still shown", async () => {
    const { test: report } = await everyDocument("a\x1bb|<i>");
    expect(await view(report)).toContain("a\\u001bb|<i>");
    expect(await view(report, "markdown")).toContain("a\\\\u001bb\\|&lt;i&gt;");
    expect(await view(report, "junit")).toContain("a\\u001bb|&lt;i&gt;");
  });

  test("at the start of a line", async () => {
    const report = await runTest(contract(), {
      backend: new CallableBackend(() => leaning(B)),
      dataset: [{ id: "::error::x", input: "a", expected: S }],
    });
    expect(await view(report)).toContain("\n  \\::error::x");
  });
});

test("once an audit has found personal data, every view masks it and the JSON keeps it", async () => {
  const documents = await everyDocument("jo.bloggs@example.com");
  for (const name of ["test", "diff", "replay", "audit"]) {
    for (const format of ["text", "markdown", "junit"]) {
      expect((await view(documents[name], format)).toLowerCase(), `${name} ${format}`).not.toContain("jo.bloggs");
    }
  }
  expect(await view(documents.test, "json")).toContain("jo.bloggs@example.com the charge");
});

test("a card number is masked before an input is shortened", async () => {
  const dataset = [{ input: `${"word ".repeat(9)}4111 1111 1111 1111 was charged`, expected: S }];
  const report = await runTest(contract({ audit: { include_plugins: false } }), {
    dataset,
    backend: new CallableBackend(keywords),
  });
  expect(await view(report)).not.toContain("4111 1111");
});

test("so is one in a key of the input", async () => {
  const input = { [`${"word ".repeat(8)}4111 1111 1111 1111`]: "charged", from: "jo.bloggs@example.com" };
  const report = await runTest(contract({ audit: { include_plugins: false } }), {
    dataset: [{ input, expected: S }],
    backend: new CallableBackend(() => leaning(B)),
  });
  expect(await view(report)).toContain('{"word word');
  expect(await view(report)).not.toContain("4111 1111");
});

test("a shrunk piece of a card number, which no longer looks like one, is hidden too", async () => {
  const backend = new CallableBackend(({ input }) => leaning(input.includes("4556 7375") ? B : S));
  const source = contract({ audit: {}, properties: { whitespace: { edits: 9, samples: 9, max_flip_rate: 0 } } });
  const report = await runTest(source, { mode: "all", dataset: [{ input: "card 4556 7375 8689 9855" }], backend });
  expect(await view(report)).toMatch(/minimal +"\*\*\* \*\*\*"/);
  for (const format of ["text", "markdown"]) expect(await view(report, format)).not.toMatch(/4556|7375/);
});

test("a change that cannot be seen is spelled out", async () => {
  const backend = new CallableBackend(({ input }) => leaning(input.includes("\u00a0") ? S : B));
  const source = contract({ properties: { unicode_form: { samples: 9, max_flip_rate: 0 } } });
  const report = await runTest(source, { mode: "fuzz", dataset: [{ input: "a b" }], backend });
  expect(await view(report)).toMatch(/→ {2}"a?\\u00a0b?"/);
});

test("a pass fits one screen, and counts what it leaves out", async () => {
  const rows = [...times(90, [B, B, 0.9, { locale: "en" }]), ...times(9, [S, B, 0.6, { locale: "it" }]), [S, B, 0.99]];
  const sections = {
    requirements: { min_accuracy: 0.5 },
    evaluation: { segment_by: ["locale"] },
    policy: { routes: [{ action: "accept" }] },
  };
  const lines = (await view(await runRows(rows, sections))).trimEnd().split("\n");
  expect(lines.length).toBeLessThanOrEqual(36);
  expect(lines[0]).toBe("PASS  team: 2 checks hold");
  expect(lines).toContain("      weakest of 3 segments: locale=it, accuracy 0.000 on 9 cases");
  expect(lines).toContain('  accuracy           0.900  0.826 to 0.945  always "billing" would give 0.900');
  expect(lines.slice(-4)).toEqual([
    "  c99   shipping  billing   0.99  text 99",
    "  c90   shipping  billing   0.60  text 90",
    "  c91   shipping  billing   0.60  text 91",
    "  and 7 more",
  ]);
});

test("a report with no gate but the implicit one says so", async () => {
  expect(await view(await runRows([[B, S, 0.9]]))).toMatch(/^PASS .*no gate is set/);
});

test("a shrunk failure shows both sides and how to replay it", async () => {
  const properties = { letter_case: { styles: ["upper"], max_flip_rate: 0 } };
  const options = { mode: "fuzz", dataset: TICKETS.slice(0, 1), backend: new CallableBackend(keywords) };
  expect(await view(await runTest(contract({ properties }), options), "text", { path: "my fuzz.json" })).toContain(
    [
      "  letter_case/t0/0   billing 0.90 → technical 0.90",
      '    minimal  "charge"  →  "CHARGE"',
      "    replay   decguard replay 'my fuzz.json' --id letter_case/t0/0",
    ].join("\n"),
  );
});

test("the replay command of the terminal and of Markdown works with no decguard on PATH", () => {
  const properties = { letter_case: { styles: ["upper"], max_flip_rate: 0 } };
  const at = folder({
    "contract.json": JSON.stringify(contractOf(["a", "b"], { dataset: "cases.jsonl", properties })),
    "cases.jsonl": jsonLines([{ input: "ticket", expected: "a" }]),
    "model.mjs": "export default ({ input }) => (/[a-z]/.test(input) ? { a: 1, b: 0 } : { a: 0, b: 1 });",
  });
  const options = { cwd: at("."), env: { PATH: `${dirname(process.execPath)}:/usr/bin:/bin` }, encoding: "utf8" };
  const words = ["fuzz", "contract.json", "--module", "./model.mjs", "-o", "r.json", "-o", "r.md"];
  const [, command] = /replay {3}(.*)/.exec(spawnSync(process.execPath, [BIN, ...words], options).stdout);
  expect(readFileSync(at("r.md"), "utf8")).toContain(`replay: \` ${command} \``);
  expect(spawnSync("bash", ["-c", command], options).stdout).toContain("1 of 1 failure reproduced");
});

test("a model's name keeps its spelling at the start of a sentence", async () => {
  const at = folder();
  await golden(at("small.json"), { backend: modelOf(LABELS, 1000) });
  await golden(at("large.json"), { labels: [...LABELS, "other"], dataset: casesOf(LABELS, 120) });
  const compared = await runCompare([at("small.json"), at("large.json")]);
  expect(await view(compared, "markdown")).toContain("**small is the best model");
  const page = await view(compared, "html");
  expect(page).toContain("<dd>small is the best model");
  expect(page).toContain("<dd>small and large choose among different labels");
});

test("the change in a long input is in sight, as is a change to the labels", async () => {
  const properties = { typo: { samples: 1, max_flip_rate: 0 }, option_order: { samples: 5, max_flip_rate: 0 } };
  const input = `${"1 ".repeat(200)}charge ${"2 ".repeat(200)}`;
  const backend = new CallableBackend((request) => (request.decision.labels[0] === B ? keywords(request) : leaning(S)));
  const text = await view(
    await runTest(contract({ properties }), { mode: "fuzz", minimize: false, dataset: [{ input }], backend }),
  );
  expect(text).toMatch(/change +"….*charge.*…" {2}→ {2}"…/);
  expect(text).toMatch(/labels +billing, shipping, technical {2}→ {2}(shipping|technical)/);
});

test("colour and wrapping are the caller's choice", async () => {
  const report = await runRows([[B, S, 0.9]], { requirements: { min_accuracy: 0.5 } });
  expect(await view(report)).not.toContain("\x1b");
  expect(await view(report, "text", { colour: true })).toContain("\x1b[31mFAIL\x1b[0m");
  const wrapped = await view(report, "text", { width: 70 });
  expect(wrapped).toMatch(/is below 0.5, but the data\n {24}cannot tell/);
  expect(wrapped.split(/\s+/)).toEqual((await view(report)).split(/\s+/));
});

test("Markdown stays under 60,000 characters at any size", async () => {
  const options = Array.from({ length: 300 }, (_, n) => `${"<@>".repeat(300)}${n}`);
  const min_recall = Object.fromEntries(options.map((label) => [label, 1]));
  const rows = options.map((label) => [label, options[0], 0.9]);
  const report = await runTest(
    contract({ decision: { name: "wide", type: "choice", options }, requirements: { min_recall } }),
    scripted(rows, options),
  );
  const markdown = await view(report, "markdown");
  expect(markdown.length).toBeLessThan(60_000);
  expect(markdown).toMatch(/^## ❌ FAIL: wide\n.*too long for a comment/s);
  expect(await view(report)).toContain("not shown: 261 more, of which 2 hold");
});

test("JUnit has a test case for each check, and a warning fails it only with failOnWarn", async () => {
  const sections = { requirements: { min_accuracy: 0.9 }, warnings: { min_accuracy: 0.95, max_ece: 1 } };
  const junit = async (options) => view(await runRows([[B, S, 0.9]], sections, options), "junit");
  expect(
    [...(await junit()).matchAll(/<testcase .* name="(.*)" time="0">\s*<([\w-]+)/g)].map((match) => match.slice(1)),
  ).toEqual([
    ["min_accuracy", "failure"],
    ["max_error_rate", "system-out"],
    ["min_accuracy (2)", "system-out"],
    ["max_ece", "system-out"],
  ]);
  expect(await junit()).toContain('tests="4" failures="1"');
  expect(await junit({ failOnWarn: true })).toContain('tests="4" failures="2"');
  expect(await junit({ shard: { index: 1, count: 1 } })).toContain('tests="1" failures="0" errors="0" skipped="1"');
});

test("tokens, cost and a change of model version are pointed out", async () => {
  const backend = new CallableBackend(({ caseId }) => ({
    probabilities: leaning(B),
    modelVersion: caseId === "t0" ? "v2" : "v1",
    metadata: { usage: { input_tokens: 100, output_tokens: 1, cost: 0.001 } },
  }));
  const report = await runTest(contract(), { backend, dataset: TICKETS });
  expect(report.backend.model_version).toBeNull();
  expect(await view(report)).toMatch(
    /2,400 input tokens, 24 output tokens, cost 0.024\n.*more than one model version answered: v1 \(23\), v2 \(1\)/,
  );
});
