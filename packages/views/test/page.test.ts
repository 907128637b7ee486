import { fileURLToPath } from "node:url";
import { CallableBackend, runAudit, runCheck, runCompare, runDecision, runReplay, runThreshold } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import {
  casesOf,
  contractOf,
  diff,
  executablePath,
  golden,
  inBrowser,
  LABELS,
  made,
  modelOf,
  SETTINGS,
} from "./support/pages.js";

const example = (name) => fileURLToPath(new URL(`../../../examples/${name}`, import.meta.url));

async function replay(output, at, options = {}) {
  const labels = options.labels ?? LABELS;
  await golden(at("a.json"), { ...options, mode: "fuzz" });
  return runReplay(at("a.json"), { contract: contractOf(labels, SETTINGS), backend: modelOf(labels), output });
}

const production = (output, options) =>
  runCheck(example("production/decguard.yaml"), { dataset: example("production/drifted.jsonl"), output, ...options });

function audit(output) {
  const rows = Array.from({ length: 400 }, (_, n) => ({
    group: n < 100 ? "few" : "many",
    truth: n % 3 ? "yes" : "no",
    predicted: n % (n < 100 ? 2 : 5) ? "yes" : "no",
  }));
  const table = folder({ "table.jsonl": jsonLines(rows) })("table.jsonl");
  const columns = { target: "truth", prediction: "predicted", protected: ["group"] };
  return runAudit(table, { ...columns, positive: "yes", favourable: ["yes"], output });
}

const failing = new CallableBackend(({ input }) => (input.endsWith(" 1") ? { billing: 1, shipping: 0, 10: 0 } : {}));

const GOLDEN = ["Metrics", "Reliability", "Risk against coverage", "Segments, weakest first", "Cases"];

/** How to make each kind of document, and sections that its page must have. */
const KINDS = {
  test: [(output) => golden(output), [...GOLDEN, "Confusion matrix", "Policy routes"]],
  "many labels": [
    (output) => golden(output, { labels: Array.from({ length: 77 }, (_, n) => `card_payment_not_recognised_${n}`) }),
    [...GOLDEN, "Top confusions"],
  ],
  fuzz: [(output) => golden(output, { mode: "fuzz" }), ["Properties", "Smallest failures"]],
  all: [(output) => golden(output, { mode: "all" }), [...GOLDEN, "Smallest failures"]],
  shard: [(output) => golden(output, { shard: { index: 1, count: 2 } }), ["Cases"]],
  outage: [(output) => golden(output, { backend: failing }), ["Checks", "Cases"]],
  unlabelled: [(output) => golden(output, { dataset: [{ input: "one" }], settings: { requirements: {} } }), ["Cases"]],
  diff: [diff, ["Metrics", "Labels that changed, largest drop first", "Segments, largest drop first", "Changed cases"]],
  replay: [replay, ["Reproduced"]],
  production: [
    (output) => production(output, { baseline: example("production/healthy.jsonl") }),
    ["Trend by day", "Drift from the baseline", "Confidence", "Reliability", "Answers, largest drift first"],
  ],
  "partial production": [(output) => production(output, { partial: true }), ["Trend by day"]],
  audit: [audit, ["Gaps between groups", "Rates by group"]],
  threshold: [
    async (output, at) => {
      await golden(at("a.json"));
      return runThreshold(at("a.json"), { maxError: 0.3, output });
    },
    ["To add to policy.routes", "Error against coverage"],
  ],
  compare: [
    async (output, at) => {
      await golden(at("a.json"));
      await golden(at("b.json"));
      return runCompare([at("a.json"), at("b.json")], { maxError: 0.3, output });
    },
    ["Accuracy against the order of price", "Models, the cheapest first", "Policies to paste, one of them"],
  ],
  run: [(output) => runDecision(contractOf(LABELS, SETTINGS), "ticket", { output }), ["Answer"]],
};

describe.skipIf(!executablePath)("in a browser", () => {
  const { open, newPage } = inBrowser();

  const rowsOf = (place) =>
    place.locator("tbody tr").evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
  const fixed = (...values) => values.map((value) => value.toFixed(3));

  test.each(Object.keys(KINDS))(
    "%s: opens on a phone with its verdict first, and no request or error",
    async (kind) => {
      const [make, titles] = KINDS[kind];
      const { page, document, incidents } = await open(make);
      expect(await page.locator("h1").innerText()).toMatch(new RegExp(`^${document.status.toUpperCase()} `));
      expect(await page.locator("h2").allInnerTexts()).toEqual(expect.arrayContaining(titles));
      expect(await page.locator(".widget:not(:has(svg, table))").count()).toBe(0);
      expect(await page.locator("main").innerHTML()).not.toMatch(/NaN|undefined|Infinity/);
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
      expect(incidents).toEqual([]);
    },
  );

  test("a test's numbers are the JSON's", async () => {
    const { section, document } = await open(KINDS.test[0]);
    const { classification, calibration, intervals, segments } = document.metrics;
    const tile = (name) => section("Metrics").locator(`//div[dt="${name}"]/dd`).allInnerTexts();
    expect(await tile("accuracy")).toEqual([
      ...fixed(classification.accuracy),
      fixed(...intervals.accuracy).join(" to "),
      'always "10" would give 0.333',
      "18 wrong cases",
    ]);
    expect((await tile("ece"))[0]).toBe(calibration.ece.toFixed(3));

    const cell = (expected, selected) =>
      String(classification.confusion.find((c) => c.expected === expected && c.selected === selected)?.count ?? 0);
    expect(await rowsOf(section("Confusion matrix"))).toEqual(
      LABELS.map((expected) => [expected, ...LABELS.map((selected) => cell(expected, selected))]),
    );
    expect(await section("Reliability").locator('[aria-label="text"] text').allTextContents()).toEqual(
      calibration.reliability.flatMap(({ count }) => (count > 0 ? String(count) : [])),
    );
    const shown = (await rowsOf(section("Segments, weakest first"))).map((row) => row.slice(0, 3));
    expect(shown.sort()).toEqual(segments.map((s) => [`channel=${s.value}`, String(s.size), ...fixed(s.accuracy)]));
    expect(await section("Segments, weakest first").locator("circle").count()).toBe(segments.length);
  });

  test("the slider starts at the contract's threshold, and follows the keyboard", async () => {
    const { page, document } = await open(KINDS.test[0]);
    const readout = () => page.locator(".readout .value").allInnerTexts();
    const { coverage, selective_accuracy } = document.metrics.selective;
    expect(await readout()).toEqual(fixed(coverage, selective_accuracy));

    await page.getByRole("slider").fill("0.89");
    await page.getByRole("slider").press("ArrowRight");
    const accepted = document.results.filter(({ result }) => result.confidence >= 0.9);
    const right = accepted.filter(({ result, expected }) => result.selected === expected);
    expect(await readout()).toEqual(fixed(accepted.length / 120, right.length / accepted.length));

    await page.getByRole("slider").press("End");
    expect(await readout()).toEqual(["0.000", "n/a"]);
  });

  test("the case table searches, filters and grows", async () => {
    const { page, section, document } = await open(KINDS.test[0]);
    const ids = () => section("Cases").locator("tbody th").allInnerTexts();
    expect((await ids())[0]).toBe("c49");

    await page.getByRole("searchbox").fill("NUMBER 117 email");
    expect(await ids()).toEqual(["c117"]);
    await page.getByRole("searchbox").fill("(.*");
    expect(await page.getByRole("status").innerText()).toBe("No case matches");

    await page.getByRole("searchbox").clear();
    await page.getByRole("button", { name: /^wrong/ }).press("Enter");
    await page.getByRole("button", { name: "Show more" }).press("Enter");
    expect((await ids()).sort()).toEqual(document.failures.map(({ case_id }) => case_id).sort());
  });

  test("a failure shows its change and both distributions, also without a script", async () => {
    const { page, document } = await open(KINDS.all[0], await newPage({ javaScriptEnabled: false }));
    expect(await page.locator("header").innerText()).toMatch(/FAIL team.+2 of \d checks failed/s);
    const failure = page.locator(".failure").first();
    const id = await failure.locator("h3 code").innerText();
    const { reduced } = document.properties.pairs.find((pair) => pair.id === id);
    expect(await failure.locator(".change dd").allTextContents()).toEqual([reduced.original_input, reduced.input]);
    expect(await failure.locator("ins").allTextContents()).toEqual(reduced.input.match(/[A-Z]+/g));
    const sides = (label) => fixed(reduced.original_result.probabilities[label], reduced.result.probabilities[label]);
    expect((await rowsOf(failure)).sort()).toEqual(LABELS.map((label) => [label, ...sides(label)]).sort());
  });

  test("a diff's changes are the JSON's, with their direction in a word", async () => {
    const { page, section, document } = await open(diff);
    const { baseline, candidate, delta, interval } = document.metrics.accuracy;
    expect((await rowsOf(section("Metrics")))[0]).toEqual([
      "accuracy",
      ...fixed(baseline, candidate, delta),
      fixed(...interval).join(" to "),
      "worse",
      "",
    ]);
    expect(await page.getByRole("status").innerText()).toBe(`${document.changes.length} cases`);
  });

  test("an audit gives each group's rate with its Wilson interval", async () => {
    const { section } = await open(audit);
    expect(await rowsOf(section("Rates by group"))).toEqual([
      ["many", "300", "0.800", "0.751 to 0.841", ""],
      ["few", "100", "0.500", "0.404 to 0.596", ""],
    ]);
  });

  test("a production trend has a point for each window", async () => {
    const { page, document } = await open(KINDS.production[0]);
    expect(await page.locator("figure").first().locator("circle title").allTextContents()).toEqual(
      document.windows.map(({ value, metrics }) => `${value}: ${fixed(metrics.outcomes.accuracy)}`),
    );
  });

  const MARKUP = '</script><!-- ]]> "><b id=x>[a](b) @mention ::error:: ##[error]';
  const AWKWARD = `${MARKUP} \u001b[31m`;
  const awkward = {
    labels: [MARKUP, "__proto__", "constructor"],
    dataset: casesOf([MARKUP, "__proto__", "constructor"], 12, `\n::error::${AWKWARD}`).map((item) => ({
      ...item,
      id: `${item.id}${MARKUP}`,
      metadata: { channel: AWKWARD, [AWKWARD]: 1 },
    })),
  };

  test.each([
    ["test", (output) => golden(output, { ...awkward, mode: "all" })],
    ["diff", (output, at) => diff(output, at, awkward)],
    ["replay", (output, at) => replay(output, at, awkward)],
  ])("%s: a user's text stays text", async (kind, make) => {
    const { page, html, incidents } = await open(make);
    const text = await page.locator("main").innerText();
    expect(text).toContain(MARKUP);
    if (kind !== "replay") expect(text).toContain(`\\n::error::${MARKUP} \\u001b[31m number`);
    expect(await page.locator("#x").count()).toBe(0);
    const targets = await page.locator("a").evaluateAll((links) => links.map((link) => link.getAttribute("href")));
    expect(targets.filter((target) => !target.startsWith("#"))).toEqual([]);
    for (const command of ["\u001b", "::error::", "##[", "<!--"]) expect(html).not.toContain(command);
    expect(incidents).toEqual([]);
  });

  test("the page runs no script but its own", async () => {
    const { page } = await open(KINDS.run[0]);
    const ran = await page.evaluate(`
      document.body.append(Object.assign(document.createElement("script"), { textContent: "window.ran = true" }));
      window.ran === true`);
    expect(ran).toBe(false);
  });
});

test("personal data is nowhere in the file, not even changed or cut short", async () => {
  const text = "from wilhelmina.k@example.com, card 4556 7375 8689 9855,";
  const dataset = casesOf(LABELS, 12, text).map((item, n) => ({
    ...item,
    id: `wilhelmina.${n}@example.com`,
    metadata: { channel: "wilhelmina@example.com", "wilhelmina@example.org": { card: 4556737586899855 } },
  }));
  // Any change to the text changes the answer, so that half an address and a broken number are among the failures.
  const backend = new CallableBackend(({ input }) => {
    const intact = input.startsWith(text);
    return { billing: Number(intact), shipping: Number(!intact), 10: 0 };
  });
  const properties = { typo: { samples: 8, max_flip_rate: 0 }, unicode_form: { max_flip_rate: 0 } };
  const settings = { audit: {}, properties, fuzz: { max_minimized: 12 } };
  const { html, document } = await made((output) => golden(output, { mode: "all", dataset, backend, settings }));
  expect(document.findings.map(({ flag }) => flag)).toContain("PII_LEAKAGE_RISK");
  const body = html.slice(html.indexOf("<body>"), html.lastIndexOf("<script>"));
  expect(body).toContain("w***@***.com");
  expect(body).toContain('class="failure"');
  expect(body).not.toMatch(/wilh|lmina|\b4556|\b7375|\b8689/i);
});

test("the page keeps the licences of what it bundles", async () => {
  const { html } = await made(KINDS.run[0]);
  expect(html).toMatch(/\npreact\n\nThe MIT License/);
  expect(html).toMatch(/@observablehq\/plot\n\nCopyright/);
});
