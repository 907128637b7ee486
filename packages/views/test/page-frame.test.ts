import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { renderPieces } from "@decguard/reports";
import { CallableBackend, runAudit, runCompare, runDiff } from "@decguard/sdk";
import axe from "axe-core";
import { beforeAll, describe, expect, test } from "vitest";
import { everyDocument } from "../../../test/support/documents.js";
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
  onPath,
  SETTINGS,
} from "./support/pages.js";

const rendered = async (document, format) => [...(await renderPieces(document, format))].join("");

/** Makes the page of a document that is already there. */
const stored =
  (document) =>
  async ([, path]) => {
    writeFileSync(path, await rendered(document, "html"));
    return document;
  };

/** The gap by `group` is surely past its limit, and for that by `side` the data cannot tell. */
function audit(output, settings = {}) {
  const rows = Array.from({ length: 400 }, (_, n) => ({
    side: n % 7 ? "left" : "right",
    group: n < 100 ? "few" : "many",
    truth: n % 3 ? "yes" : "no",
    predicted: n % (n < 100 ? 2 : 5) ? "yes" : "no",
  }));
  const at = folder({
    "table.jsonl": jsonLines(rows),
    "audit.json": { audit: { only: ["disparate_impact"], protected: ["side", "group"], ...settings } },
  });
  const columns = { target: "truth", prediction: "predicted", positive: "yes", favourable: ["yes"] };
  return runAudit(at("table.jsonl"), { ...columns, config: at("audit.json"), output });
}

/** Each of 60 segments has a check, and about a third of them fail. */
function manyChecks(output) {
  const dataset = casesOf(LABELS, 120).map((item, n) => ({ ...item, metadata: { channel: `shop${n % 60}` } }));
  const evaluation = { segment_by: ["channel"], min_segment_size: 1 };
  return golden(output, { dataset, settings: { evaluation, segment_requirements: { min_accuracy: 0.6 } } });
}

const withGates = (requirements, options) => (output) => golden(output, { settings: { requirements }, ...options });

/** Gives no answer for a third of the cases. */
const patchy = () =>
  new CallableBackend(({ input }) => {
    if (Number(input.split(" ").at(-1)) % 3 === 0) throw new Error("down");
    return { billing: 0.1, shipping: 0.8, 10: 0.1 };
  });

/** The candidate is wrong for a third of the cases, and the baseline for a seventh. */
const diffUnder = (regression, candidate) => async (output, at) => {
  await golden(at("a.json"));
  await golden(at("b.json"), { backend: modelOf(LABELS, 3), ...candidate });
  return runDiff(at("a.json"), at("b.json"), { contract: contractOf(LABELS, { ...SETTINGS, regression }), output });
};

describe("the first screen", () => {
  const firstScreen = async (make) => {
    const { html, document } = await made(make);
    const header = html.slice(html.indexOf('<p class="answer">'), html.indexOf("</header>"));
    return { text: header.replace(/<wbr>/g, "").replace(/(?:\s*<[^>]+>)+\s*/g, " "), document };
  };
  const accepted = [{ check: "disparate_impact", reason: "reviewed" }];
  const perfect = { backend: modelOf(LABELS, 1000), dataset: casesOf(LABELS, 900).slice(1) };

  test.each([
    [
      "a pass",
      withGates({ min_accuracy: 0.5 }),
      "pass",
      /This may ship, as far as these checks go\. Why Both checks hold/,
    ],
    ["a narrow pass", withGates({ min_accuracy: 0.84 }), "pass", /changed inputs.* 1 check holds too narrowly/],
    [
      "a failure",
      withGates({ min_accuracy: 0.95 }),
      "fail",
      /Do not ship .* right answers is 85%, and should be at least 95%\./,
    ],
    ["a label", withGates({ min_recall: { 10: 0.99 } }), "fail", /For 10, the share of the label's cases/],
    ["a segment", manyChecks, "fail", /For channel=shop\d+, the share of right answers/],
    ["a property", (output) => golden(output, { mode: "fuzz" }), "fail", /the answer changes in 100% of tries/],
    ["no gate", withGates({}), "pass", /^ No requirement failed, but nothing checks that the answers are right/],
    ["a gate on calibration alone", withGates({ max_ece: 0.9 }), "pass", /nothing checks that the answers are right/],
    [
      "an early stop",
      withGates({ min_accuracy: 0.5 }, { ...perfect, untilSure: true }),
      "pass",
      /Mind The run stopped early, after \d+ of 899/,
    ],
    [
      "errors",
      withGates({ min_accuracy: 0.1, max_error_rate: 0.5 }, { backend: patchy() }),
      "pass",
      /Only 80 of 120 cases got an answer/,
    ],
    [
      "a warning that fails the run",
      (output) =>
        golden(output, { settings: { requirements: {}, warnings: { min_accuracy: 0.95 } }, failOnWarn: true }),
      "warn",
      /^ Do not ship this yet: /,
    ],
    [
      "a pass on some properties",
      (output) =>
        golden(output, {
          mode: "all",
          settings: {
            requirements: { min_accuracy: 0.5 },
            properties: { letter_case: { styles: ["title"], max_flip_rate: 0 } },
          },
        }),
      "pass",
      /Mind The inputs were changed only by letter_case\..* Next Keep a JSON report \(-o report\.json\)/,
    ],
    ["a diff with no gate", diff, "warn", /nothing limits how much worse the candidate may be/],
    [
      "a worse candidate under gates that it can keep however wrong it is",
      diffUnder({ max_ece_increase: 1, max_coverage_drop: 1, max_accept_rate_drop: 1, max_mean_confidence_shift: 1 }),
      "warn",
      /^ No requirement failed, but nothing limits how much worse the candidate may be/,
    ],
    [
      "a diff of a part of the cases",
      diffUnder({ max_accuracy_drop: 0.9 }, { sample: 60 }),
      "pass",
      /Mind Only a sample of the 120 cases was compared\. Only 60 of 120 cases have an answer from both runs/,
    ],
    ["accepted risks", (output) => audit(output, { accepted }), "pass", /shipping, with 2 accepted risks/],
    ["exit code 2", (output) => audit(output, { protected: [] }), "fail", /^ Do not rely on this report/],
  ])("of %s claims no more than was checked", async (_, make, status, words) => {
    const { text, document } = await firstScreen(make);
    expect(document.status).toBe(status);
    expect(text).toMatch(words);
  });

  test("gives the most important reasons, each on another topic", async () => {
    // The model is mostly right, but never for the label 10, and it cannot read capitals.
    const dataset = casesOf(LABELS, 600).map((item, n) => (n % 3 === 2 ? { ...item, input: `ticket ${n - 2}` } : item));
    const min_recall = { billing: 0.95, shipping: 0.95, 10: 0.95 };
    const settings = { requirements: { min_accuracy: 0.7, min_recall, max_ece: 0.01 } };
    const { text, document } = await firstScreen((output) => golden(output, { mode: "all", dataset, settings }));
    expect(document.checks.filter(({ status, uncertain }) => status === "fail" && !uncertain)).toHaveLength(6);
    expect(text).toMatch(
      /Why For 10, [^.]+ is 0%.* The share of right answers is 57.* In the test letter_case .* 3 failures\./,
    );
  });
});

describe("every view", () => {
  test("says how many cases were answered", async () => {
    const document = await golden(undefined, { backend: patchy() });
    for (const format of ["text", "markdown", "html"]) {
      expect(await rendered(document, format)).toContain("80 of 120 answered");
    }
  });

  test("counts the failing pairs of a broken property, and marks it", async () => {
    const document = await golden(undefined, { mode: "fuzz" });
    expect(await rendered(document, "text")).toMatch(/flips +failing.*\n +letter_case +120 +120 +120 +\S+ +FAIL\n/);
  });

  test("has a definite risk before an uncertain one", async () => {
    const document = await audit();
    expect(document.findings.map(({ flag }) => flag === "UNCERTAIN")).toEqual([true, false]);
    expect(await rendered(document, "text")).toMatch(
      /WARN +disparate_impact +By group.*\n +WARN +disparate_impact +By side/,
    );
  });
});

test("JUnit gives each case a time, and has no suite without a case", async () => {
  for (const document of Object.values(await everyDocument())) {
    const cases = (await rendered(document, "junit")).match(/<testcase [^>]*>/g);
    expect(cases).not.toBeNull();
    for (const found of cases) expect(found).toMatch(/ time="0">$/);
  }
});

/** The start of each element that makes the page wider than the screen. This runs in the page. */
function overflowing() {
  if (document.documentElement.scrollWidth <= innerWidth) return [];
  const outside = [...document.body.querySelectorAll("*")].filter(
    (element) => element.getBoundingClientRect().right > innerWidth && !element.closest("nav, .scrolls"),
  );
  return [document.body, ...outside].map(({ outerHTML }) => outerHTML.slice(0, 100));
}

/** The words of up to 12 letters that stand on more than one line. This runs in the page. */
function brokenWords() {
  const broken = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement.closest("script, svg, pre, .hash")) continue;
    for (const { 0: word, index } of node.textContent.matchAll(/(?<![\p{L}\d])\p{L}{2,12}(?![\p{L}\d])/gu)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      if (range.getClientRects().length > 1) broken.push(word);
    }
  }
  return broken;
}

const KINDS = [
  "test",
  "shard",
  "diff",
  "compare",
  "replay",
  "check",
  "partial",
  "audit",
  "threshold",
  "calibrate",
  "run",
];
const LONG = "card_payment_not_recognised_by_the_customer_";

describe.skipIf(!executablePath)("in a browser", () => {
  const { open, newPage } = inBrowser();
  let documents;
  let tab;
  beforeAll(async () => {
    tab = await newPage();
  });
  /** One page of every kind, with a long word wherever a user's text goes. */
  async function openKind(kind) {
    documents ??= await everyDocument("unbroken".repeat(7));
    expect(Object.keys(documents)).toEqual(KINDS);
    await tab.emulateMedia({ colorScheme: "light" });
    return open(stored(documents[kind]), tab);
  }

  async function expectToFit(page) {
    for (const width of [390, 820]) {
      await page.setViewportSize({ width, height: 800 });
      // A chart is drawn again a frame after its place has changed.
      await expect.poll(() => page.evaluate(overflowing), { timeout: 5000 }).toEqual([]);
      expect(await page.evaluate(brokenWords)).toEqual([]);
    }
  }

  async function seriousFaults(page, options) {
    const { violations } = await page.evaluate((given) => window.axe.run(given), options);
    return violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 120)}`));
  }

  test.each(KINDS)("%s: advises, links its broken checks, fits a narrow screen and satisfies axe", async (kind) => {
    const { page, document } = await openKind(kind);
    expect(await page.locator("header").innerText()).toMatch(/\.\s+Why\s.+\sNext\s/s);
    const broken = document.checks.filter(({ status }) => status === "fail" || status === "warn");
    expect(await page.locator(".checks li:visible:has(.fail, .warn):has(a)").count()).toBe(broken.length);
    const targets = await page.locator("nav a, .evidence").evaluateAll((links) => links.map(({ hash }) => hash));
    const ids = await page.locator("[id]").evaluateAll((all) => all.map(({ id }) => `#${id}`));
    expect(targets.filter((target) => !ids.includes(target) && !target.startsWith("#cases?"))).toEqual([]);

    await expectToFit(page);
    await page.evaluate(axe.source);
    expect(await seriousFaults(page, { resultTypes: ["violations"] })).toEqual([]);
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await seriousFaults(page, { runOnly: ["color-contrast", "link-in-text-block"] })).toEqual([]);
  });

  test("a term explains itself on focus, until Escape, and stays on the screen", async () => {
    const { page } = await open(golden);
    const term = page.locator(".tiles .term", { hasText: /^ece$/ });
    const shown = () => term.evaluate((element) => getComputedStyle(element, "::after").content);
    expect(await shown()).toBe("none");
    await term.focus();
    expect(await shown()).toContain("the mean gap between confidence and accuracy");
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
    await term.press("Escape");
    expect(await shown()).toBe("none");
  });

  test("nothing broken is folded, and an uncertain finding says so", async () => {
    const { page, document } = await open(manyChecks);
    const failed = document.checks.filter(({ status }) => status === "fail");
    expect(failed.length).toBeGreaterThan(6);
    expect(await page.locator(".checks li:visible").count()).toBe(failed.length);

    await open(audit);
    expect(await page.locator(".checks li > :first-child").allInnerTexts()).toEqual(["warn", "warn uncertain"]);
  });

  test("labels that share a long start can be told apart", async () => {
    const labels = ["abroad", "at_home", "online"].map((end) => LONG + end);
    const { page, section } = await open((output) => golden(output, { labels, mode: "all" }), tab);
    await expectToFit(page);
    await page.setViewportSize({ width: 390, height: 800 });
    const headings = section("Confusion matrix").locator("th");
    expect(await headings.allInnerTexts()).toEqual(["1", "2", "3", ...labels.map((label, n) => `${label} ${n + 1}`)]);
    const isCut = (cells) => cells.some((cell) => cell.scrollWidth > cell.clientWidth);
    expect(await page.locator("th").evaluateAll(isCut)).toBe(false);
  });

  test("right-to-left labels leave the old answer on the left of the new one", async () => {
    const { page } = await open((output) => golden(output, { labels: ["חיוב", "משלוח", "شحن"], mode: "fuzz" }), tab);
    const summary = page.locator(".failure h3", { hasText: "→" }).first();
    const lefts = await summary.locator("bdi").evaluateAll((all) => all.map((bdi) => bdi.getBoundingClientRect().left));
    expect(lefts).toHaveLength(2);
    expect(lefts[0]).toBeLessThan(lefts[1]);
  });

  test("right-to-left names leave a cascade's first model on the left in a chart", async () => {
    const compare = async (output, at) => {
      const priced = (cost, every) => {
        const model = modelOf(LABELS, every);
        return new CallableBackend(async (request) => ({
          ...(await model.predict(request)),
          metadata: { usage: { cost } },
        }));
      };
      await golden(at("small.json"), { backend: priced(0.001, 7) });
      await golden(at("large.json"), { backend: priced(0.01, 1000) });
      const compared = await runCompare([at("small.json"), at("large.json")], { maxError: 0.12 });
      // The command gives models plain names, but a page must not count on that.
      const renamed = JSON.stringify(compared).replaceAll("small", "קטן").replaceAll("large", "גדול");
      return stored(JSON.parse(renamed))(output);
    };
    const { page } = await open(compare, tab);
    const label = page.locator(".chart text", { hasText: "→" }).first();
    const [first, second] = await label.evaluate((text) =>
      ["קטן", "גדול"].map((name) => text.getExtentOfChar(text.textContent.indexOf(name)).x),
    );
    expect(first).toBeLessThan(second);
  });

  test("a right-to-left label stays on the left of its confidence in the table of cases", async () => {
    const { page } = await open((output, at) => diff(output, at, { labels: ["חיוב", "משלוח", "شحن"] }), tab);
    const cell = page.locator('.case [data-head="candidate"]').first();
    const [label, confidence] = await cell.evaluate(({ children, lastChild }) => {
      const range = document.createRange();
      range.selectNode(lastChild);
      return [children[0], range].map((part) => part.getBoundingClientRect().left);
    });
    expect(label).toBeLessThan(confidence);
  });

  test("doubled spaces stay visible", async () => {
    const labels = ["top up", "top  up", "other"];
    const { section } = await open((output) => golden(output, { labels, dataset: casesOf(labels, 30, "a  b") }));
    for (const title of ["Confusion matrix", "Labels, weakest first", "Cases"]) {
      expect(await section(title).locator("tbody").innerText()).toContain("top  up");
    }
    expect(await section("Cases").locator("tbody").innerText()).toContain("a  b number");
  });

  describe.skipIf(!onPath("pdftotext"))("a printout", () => {
    /** Lines break anywhere on paper, and a font may join two letters. */
    const squeezed = (text) => text.normalize("NFKC").replace(/\s/g, "");
    const textOf = async (page) =>
      squeezed(execFileSync("pdftotext", ["-raw", "-", "-"], { input: await page.pdf() }).toString());

    test.each([true, false])(
      "holds every check and no control, with javaScriptEnabled %s",
      async (javaScriptEnabled) => {
        const { page, document } = await open(manyChecks, await newPage({ javaScriptEnabled }));
        const text = await textOf(page);
        expect(document.checks.length).toBeGreaterThan(60);
        for (const { gate, message } of document.checks) expect(text).toContain(squeezed(gate + message));
        expect(text).toContain(document.contract.hash);
        expect(text).toContain(squeezed("The share of answers that are right."));
        expect(text).not.toMatch(/Showmore|Showall|Search/);

        await page.emulateMedia({ media: "print" });
        expect(await page.locator(":is(nav, input, select, button:not(th button)):visible").count()).toBe(0);
      },
    );

    test.each(["audit", "compare", "threshold", "calibrate", "replay"])(
      "of %s holds its checks and hashes",
      async (kind) => {
        const { page, document } = await openKind(kind);
        const text = await textOf(page);
        for (const { message } of document.checks) expect(text).toContain(squeezed(message));
        const { dataset } = document.source ?? document.runs?.[0].source ?? document;
        expect(text).toContain(dataset.hash);
      },
    );
  });
});
