import { readFileSync } from "node:fs";
import { CallableBackend, runAudit, runCheck, runReplay, runTest } from "@decguard/sdk";
import { beforeAll, describe, expect, test } from "vitest";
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

const CASE_LINK = 'a[href^="#cases?"]';
const numberIn = (input) => Number(/\d+$/.exec(input)[0]);
const countIn = (text) => Number(/[\d,]+/.exec(text)?.[0].replaceAll(",", "") ?? 0);

/** Names that a substring search confuses, spellings that are joined, and three ways to be missing. */
const CHANNELS = ["web", "web_app", " Web", "a&b=c#d%", "", null, undefined];

/** Some cases go unanswered or have no label, and every score lies on the edge of a bin or on a route's limit. */
function untidy(output, { threshold, calibration }) {
  const dataset = Array.from({ length: 150 }, (_, n) => ({
    id: `c${n}`,
    input: `ticket ${n}`,
    expected: n % 13 === 0 ? null : ["yes", "no", "no"][n % 3],
    metadata: CHANNELS[n % 7] === undefined ? {} : { channel: CHANNELS[n % 7] },
  }));
  const backend = new CallableBackend(({ input }) => {
    const n = numberIn(input);
    return n % 17 === 0 ? {} : { yes: (n % 11) / 10, no: 1 - (n % 11) / 10 };
  });
  const contract = {
    schema_version: "0.1",
    decision: { name: "refund", type: "noul", labels: ["yes", "no"], threshold },
    backend: { provider: "mock" },
    ...(calibration && { calibration: { default: calibration } }),
    evaluation: { confidence_threshold: 0.7, segment_by: ["channel"], min_segment_size: 5 },
    requirements: { min_accuracy: 0.9, min_recall: { no: 0.99 }, min_coverage: 0.99, min_segment_accuracy: 0.9 },
    policy: { routes: [{ when: { confidence_gte: 0.8 }, action: "accept" }, { action: "human_review" }] },
  };
  return runTest(contract, { dataset, backend, output });
}

describe.skipIf(!executablePath)("in a browser", () => {
  const { open, newPage } = inBrowser();
  let desk;
  beforeAll(async () => {
    desk = await newPage({ viewport: { width: 1280, height: 800 } });
  });

  const status = (page) => page.locator(".found [role=status]");
  const ids = (page) => page.locator("tr.case th").allInnerTexts();
  const isInView = (place) =>
    place.evaluate((element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return top >= -1 && bottom <= window.innerHeight + 1;
    });

  /** Presses each link in turn, and gives the count that the table then shows. */
  const follow = (links) =>
    links.evaluateAll(async (all) => {
      const counts = [];
      for (const link of all) {
        const isNew = link.getAttribute("href") !== location.hash;
        const arrived = isNew && new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
        link.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
        await arrived;
        await new Promise((resolve) => setTimeout(resolve));
        counts.push(
          Number.parseInt(document.querySelector(".found [role=status]").textContent.replaceAll(",", ""), 10),
        );
      }
      return counts;
    });

  /** By the text of a row's first cell, the count that the link in the given column leads to. */
  async function countsByRow(section, column) {
    const names = await section.locator("tbody th").allTextContents();
    const counts = await follow(section.locator(`td[data-head="${column}"] a`));
    return Object.fromEntries(names.map((name, row) => [name, counts[row]]));
  }

  test.each([
    ["raw scores", {}],
    ["a decision threshold", { threshold: 0.3 }],
    ["a calibration", { calibration: { temperature: 2.5, bias: -0.4 } }],
  ])("every figure leads to as many cases as the JSON counts, with %s", async (_, settings) => {
    const { page, section, document, incidents } = await open((output) => untidy(output, settings), desk);
    const { classification, calibration, segments, routes, counts, selective } = document.metrics;
    const { confusion, per_label } = classification;
    const cell = (expected, selected) =>
      confusion.find((c) => c.expected === expected && c.selected === selected).count;

    expect(await follow(section("Confusion matrix").locator("tbody a"))).toEqual([
      cell("yes", "yes"),
      cell("yes", "no"),
      cell("no", "yes"),
      cell("no", "no"),
    ]);
    const labels = section("Labels, weakest first");
    expect(await countsByRow(labels, "cases")).toEqual({ yes: per_label.yes.support, no: per_label.no.support });
    expect((await countsByRow(labels, "precision")).yes).toBe(cell("yes", "yes") + cell("no", "yes"));
    expect(segments.map(({ value }) => value)).toEqual(["Web", "a&b=c#d%", "web_app", "<missing>"]);
    expect(await countsByRow(section("Segments, weakest first"), "cases")).toEqual(
      Object.fromEntries(segments.map(({ value, size }) => [`channel=${value}`, size])),
    );
    expect(await countsByRow(section("Policy routes"), "cases")).toEqual({ 0: routes[0].count, 1: routes[1].count });
    const filled = (bins) => bins.flatMap(({ count }) => count || []);
    expect(await follow(section("Reliability").locator(".chart a"))).toEqual(filled(calibration.reliability));
    expect(await follow(section("Reliability of the score").locator(".chart a"))).toEqual(
      filled(calibration.positive_reliability),
    );
    const covered = Math.round(selective.coverage * counts.decided);
    expect((await follow(page.locator(".readout a")))[0]).toBe(covered);

    const behind = async (gate) => {
      const link = section("Checks").locator("li", { hasText: gate }).locator(CASE_LINK);
      const [count] = await follow(link);
      expect(countIn(await link.innerText())).toBe(count);
      return count;
    };
    expect(await behind("min_accuracy")).toBe(cell("yes", "no") + cell("no", "yes"));
    expect(await behind("min_recall")).toBe(cell("no", "yes"));
    expect(await behind("min_coverage")).toBe(counts.decided - covered);
    expect(await behind("max_error_rate")).toBe(counts.errored);
    const [weakest] = segments.toSorted((a, b) => a.accuracy - b.accuracy);
    expect(await behind("min_segment_accuracy")).toBe(Math.round(weakest.scored * (1 - weakest.accuracy)));
    expect(incidents).toEqual([]);
  });

  test("each confusion among many labels leads to its cases", async () => {
    const labels = Array.from({ length: 20 }, (_, n) => `card_${n}`);
    const { section, document } = await open(
      (output) => golden(output, { labels, backend: modelOf(labels, 3), dataset: casesOf(labels, 200) }),
      desk,
    );
    const mistakes = document.metrics.classification.confusion.filter((cell) => cell.expected !== cell.selected);
    expect(await countsByRow(section("Top confusions"), "cases")).toEqual(
      Object.fromEntries(mistakes.map(({ expected, count }) => [expected, count])),
    );
  });

  test("filters combine, live in the URL, and come back with a reload or the back button", async () => {
    const { page, section, document } = await open(golden, desk);
    const wanted = (...tests) =>
      document.results
        .filter((row) => tests.every((passes) => passes(row)))
        .map((row) => row.case_id)
        .sort();
    const isEmail = (row) => row.metadata.channel === "email";
    const isBilling = (row) => row.expected === "billing";
    const isInRange = ({ result }) => result.confidence >= 0.605 && result.confidence < 0.705;
    const expectCases = (expected) => expect.poll(async () => (await ids(page)).sort()).toEqual(expected);

    await section("Segments, weakest first").getByRole("link", { name: "channel=email" }).click();
    await expect.poll(() => status(page).innerText()).toBe("40 of 120 cases");
    expect(await isInView(status(page))).toBe(true);
    await page.getByLabel("confidence from", { exact: true }).pressSequentially("0.605");
    await page.getByLabel("confidence below", { exact: true }).pressSequentially("0.705");
    await page.getByRole("combobox", { name: "expected" }).selectOption({ index: 1 });
    await expectCases(wanted(isEmail, isBilling, isInRange));
    const link = page.url();
    expect(link).toMatch(
      /#cases\?segment\.channel=email&confidence_from=0\.605&confidence_below=0\.705&expected=billing$/,
    );

    await page.reload();
    await expectCases(wanted(isEmail, isBilling, isInRange));
    await expect.poll(() => isInView(status(page))).toBe(true);
    await page.getByRole("button", { name: "Clear all" }).click();
    await expect.poll(() => status(page).innerText()).toBe("120 cases");
    await page.goBack();
    await expectCases(wanted(isEmail, isBilling, isInRange));

    // A link to a section is not taken for a filter.
    const heading = section("Metrics").locator("h2");
    await page.goto(link.replace(/#.*/, `#${await heading.getAttribute("id")}`));
    expect(await isInView(heading)).toBe(true);
    await expectCases(wanted(isEmail, isBilling, isInRange));

    await page.getByRole("button", { name: "Clear all" }).click();
    await expect.poll(() => status(page).innerText()).toBe("120 cases");
    await page.goBack();
    await expectCases(wanted(isEmail, isBilling, isInRange));

    await page.goto(link.replace("segment.channel", "segment.region"));
    await expect.poll(() => status(page).innerText()).toBe("No case matches");
    await page.getByRole("button", { name: "Remove the filter segment.region email" }).click();
    await expectCases(wanted(isBilling, isInRange));
  });

  test("a case opens whole, and the search reads all of it", async () => {
    const dataset = casesOf(LABELS, 12);
    dataset[5].input = `${"a long story ".repeat(300)}\nsaid "needle" 5`;
    dataset[7].metadata = { channel: "chat", trace: { steps: [`${"x".repeat(500)} haystack`] } };
    const { page, document } = await open((output) => golden(output, { dataset }), desk);
    await page.getByRole("searchbox").fill("HAYSTACK");
    expect(await ids(page)).toEqual(["c7"]);
    await page.getByRole("searchbox").fill('"needle"');
    await page.getByRole("button", { name: "c5", exact: true }).click();
    expect(await page.locator(".opened dd").first().innerText()).toBe(dataset[5].input);
    const { probabilities } = document.results[5].result;
    expect(await page.locator(".chances .number").allInnerTexts()).toEqual(
      ["10", "billing", "shipping"].map((label) => probabilities[label].toFixed(4)),
    );
  });

  async function download(page, name, path) {
    const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
    await file.saveAs(path);
    return path;
  }
  const loaded = async (dataset) => (await runTest(contractOf(LABELS), { dataset })).results;
  const essentials = (results) => results.map(({ case_id, input, expected }) => [case_id, input, expected]).sort();

  test.each([
    ["Download CSV", "cases.csv"],
    ["Download JSON Lines", "cases.jsonl"],
  ])("%s gives the rows of --save-cases, which load as a dataset", async (button, name) => {
    const inputs = ['=HYPERLINK("x")', 'two\nlines, "quoted" ', "007", { text: "é", n: [1] }, "long ".repeat(400)];
    const dataset = casesOf(LABELS, 30).map((item, n) => ({ ...item, id: `00${n}`, input: inputs[n % 5] }));
    const at = folder();
    const make = (output) =>
      runTest(contractOf(LABELS, { evaluation: SETTINGS.evaluation }), {
        dataset,
        output,
        saveCases: at(`saved-${name}`),
      });
    const { page, document, incidents } = await open(make, desk);
    const lines = (path) => readFileSync(path, "utf8").split("\n").sort();
    expect(lines(await download(page, button, at(`all-${name}`)))).toEqual(lines(at(`saved-${name}`)));

    await page.getByRole("combobox", { name: "channel" }).selectOption({ label: "chat (20)" });
    const chats = document.results.filter(({ metadata }) => metadata.channel === "chat");
    expect(essentials(await loaded(await download(page, button, at(name))))).toEqual(essentials(chats));
    expect(incidents).toEqual([]);
  });

  test("masked ids and segments stay apart, and a download is masked too", async () => {
    const dataset = casesOf(LABELS, 12, "from wilhelmina@example.com").map((item, n) => ({
      ...item,
      id: `wilhelmina.${n}@example.com`,
      metadata: { channel: n < 4 ? "wilhelmina@example.com" : "walter@example.com" },
    }));
    const { page, section, html } = await open((output) => golden(output, { dataset, settings: { audit: {} } }), desk);
    expect(html).not.toMatch(/wilhelmina|walter/);
    const links = section("Segments, weakest first").locator('[data-head="cases"] a');
    expect(await follow(links)).toEqual((await links.allInnerTexts()).map(Number));
    await page.getByRole("button", { name: /^Remove the filter/ }).click();
    const results = await loaded(await download(page, "Download CSV", folder()("cases.csv")));
    expect(results).toHaveLength(12);
    expect(JSON.stringify(results)).not.toMatch(/wilhelmina|walter/);
  });

  test("a page that holds only some cases keeps its mistakes, gives true totals, and names no missing file", async () => {
    const dataset = casesOf(LABELS, 300, "<".repeat(10_000));
    const { page, section, html, document } = await open(([, output]) => golden(output, { dataset }), desk);
    expect(Buffer.byteLength(html)).toBeLessThan(11e6);
    expect(await countsByRow(section("Segments, weakest first"), "cases")).toEqual({
      "channel=chat": 200,
      "channel=email": 100,
    });
    expect(await page.locator(".shortfall").innerText()).toMatch(/holds \d+ of these \d00, .+ A run with --save-cases/);
    expect(await page.locator("main").innerText()).not.toMatch(/JSON (?!Lines)|\.json/);
    expect((await follow(page.locator(".readout a")))[0]).toBe(Math.round(document.metrics.selective.coverage * 300));

    await page.goto(page.url().replace(/#.*/, "#cases?outcome=wrong"));
    await expect.poll(() => status(page).innerText()).toBe("43 of 300 cases");
    expect(await page.locator(".shortfall").count()).toBe(0);
    await page.goto(page.url().replace(/#.*/, "#cases?search=absent"));
    await expect.poll(() => page.locator(".shortfall").innerText()).toMatch(/^The search did not see \d+ cases/);
  });

  test("a diff's changed cases carry their segments", async () => {
    const dataset = casesOf(LABELS, 120).map((item, n) => ({
      ...item,
      metadata: { channel: ["web", "web", "Web ", "app", null][n % 5] },
    }));
    const { page, section, document } = await open((output, at) => diff(output, at, { dataset }), desk);
    const segmentOf = ({ case_id }) => ["web", "web", "web", "app", "<missing>"][numberIn(case_id) % 5];
    expect(document.changes.map(({ segments }) => segments.channel)).toEqual(document.changes.map(segmentOf));
    const changedIn = (value) => document.changes.filter((change) => segmentOf(change) === value).length;
    expect(await countsByRow(section("Segments, largest drop first"), "changed")).toEqual(
      Object.fromEntries(document.segments.map(({ value }) => [`channel=${value}`, changedIn(value)])),
    );
    await page.getByRole("button", { name: /^Remove the filter/ }).click();
    expect(await follow(section("Checks").locator(CASE_LINK))).toEqual([document.counts.newly_wrong]);
    expect(await loaded(await download(page, "Download CSV", folder()("cases.csv")))).toHaveLength(
      document.counts.newly_wrong,
    );
  });

  /** Of 200 stores, every third answers nothing right of the label `1.5`, though others are less accurate. */
  const STORES = Array.from({ length: 200 * 6 }, (_, n) => {
    const store = n % 200;
    const turn = Math.floor(n / 200);
    const expected = turn < 2 ? "1.5" : "other";
    const isWrong = store % 3 === 0 ? turn < 2 : turn > 2;
    const p = (expected === "1.5") === isWrong ? 0.2 : 0.8;
    return { id: `c${n}`, expected, metadata: { store: `s${store}` }, probabilities: { 1.5: p, other: 1 - p } };
  });
  const RECALL = { min_recall: { 1.5: 0.5 } };
  const MANY_SEGMENTS = {
    test(output) {
      const settings = { evaluation: { segment_by: ["store"], min_segment_size: 2 }, segment_requirements: RECALL };
      return runTest(contractOf(["1.5", "other"], settings), {
        dataset: STORES.map(({ probabilities, ...item }) => ({ ...item, input: item.id })),
        backend: new CallableBackend(({ input }) => STORES[numberIn(input)].probabilities),
        output,
      });
    },
    production(output) {
      const production = { segments: ["store"], min_segment_size: 2, segment_requirements: RECALL };
      const records = STORES.map(({ expected, ...record }) => ({ ...record, outcome: expected }));
      const dataset = folder({ "log.jsonl": jsonLines(records) })("log.jsonl");
      return runCheck(contractOf(["1.5", "other"], { production }), { dataset, output });
    },
  };

  test.each(Object.keys(MANY_SEGMENTS))(
    "%s: all of 200 segments can be reached, the failing ones first",
    async (kind) => {
      const { page, section } = await open(MANY_SEGMENTS[kind], desk);
      const segments = section("Segments, weakest first");
      const inView = () => segments.locator("tbody th:visible").allTextContents();
      const isFailing = (name) => numberIn(name) % 3 === 0;
      expect(await inView()).toHaveLength(12);
      expect(await segments.locator(".more span").innerText()).toBe("Showing 12 of 200; 67 need attention");

      await page.emulateMedia({ media: "print" });
      expect((await inView()).filter(isFailing)).toHaveLength(67);
      await page.emulateMedia({ media: null });

      await segments.getByRole("button", { name: "Show more" }).press("Enter");
      expect(await page.locator(":focus th").innerText()).toBe((await inView())[12]);
      expect(await isInView(page.locator(":focus"))).toBe(true);
      await segments.getByRole("button", { name: "Show all" }).click();
      expect((await inView()).map(isFailing)).toEqual(Array.from({ length: 200 }, (_, row) => row < 67));
    },
  );

  test("the focus goes to the first of the cases that Show more adds", async () => {
    const { page, section } = await open(golden);
    await section("Cases").getByRole("button", { name: "Show more" }).press("Enter");
    await expect.poll(() => ids(page)).toHaveLength(65);
    expect(await page.locator(":focus th").innerText()).toBe((await ids(page))[15]);
    expect(await isInView(page.locator(":focus"))).toBe(true);
  });

  test("every failing pair is listed, and leads to its case", async () => {
    const { page, section, document } = await open((output) => golden(output, { mode: "fuzz" }), desk);
    const pairs = section("Every failing pair");
    expect((await pairs.locator("tbody th").allTextContents()).sort()).toEqual(
      document.properties.pairs.map(({ id }) => id).sort(),
    );
    const link = pairs.locator('[data-head="case"] a').first();
    const id = await link.innerText();
    await link.click();
    await expect.poll(() => ids(page)).toEqual([id]);
    expect(await page.locator(".opened dd").first().innerText()).toBe(`ticket number ${numberIn(id)}`);
  });

  test("a replay lists every failure that it reproduced, also without a script", async () => {
    const make = async (output, at) => {
      await golden(at("a.json"), { mode: "fuzz" });
      return runReplay(at("a.json"), { contract: contractOf(LABELS, SETTINGS), backend: modelOf(LABELS), output });
    };
    const { section, document } = await open(make, await newPage({ javaScriptEnabled: false }));
    expect(await section("Every failing pair").locator("tbody th:visible").count()).toBe(document.outcomes.length);
  });

  test("the small group behind a finding heads the tables of 80 groups", async () => {
    const rows = Array.from({ length: 80 * 100 }, (_, n) => ({ region: `r${n % 80}`, turn: Math.floor(n / 80) }))
      .filter(({ region, turn }) => region !== "r57" || turn < 60)
      .map(({ region, turn }) => ({
        region,
        truth: turn % 3 ? "yes" : "no",
        predicted: region !== "r57" && turn % 5 ? "yes" : "no",
      }));
    const table = folder({ "table.jsonl": jsonLines(rows) })("table.jsonl");
    const columns = {
      target: "truth",
      prediction: "predicted",
      protected: ["region"],
      positive: "yes",
      favourable: ["yes"],
    };
    const { section } = await open((output) => runAudit(table, { ...columns, output }), desk);
    for (const title of ["Groups by region", "Rates by region"]) {
      const groups = await section(title).locator("tbody th").allTextContents();
      expect([groups[0], groups.length]).toEqual(["r57", 80]);
    }
  });
});

test("a secret that is known only by its key is masked in metadata, inputs and segments", async () => {
  const secret = "q7Lm2Xv9Rt4Kp8Zs3Wd6Yh1B";
  const dataset = casesOf(LABELS, 6).map((item) => ({
    ...item,
    input: { text: "from wilhelmina@example.com", login: { token: secret } },
    metadata: { api_key: secret },
  }));
  const contract = contractOf(LABELS, { audit: {}, evaluation: { segment_by: ["api_key"] } });
  const { html } = await made((output) => runTest(contract, { dataset, output }));
  expect(html).toContain("segment.api_key");
  expect(html.includes(secret)).toBe(false);
});

test("the page's script and styles stay under 400 kB", async () => {
  const { html } = await made(golden);
  const own = /<style>.*?<\/style>/s.exec(html)[0] + html.slice(html.lastIndexOf("<script>"));
  expect(Buffer.byteLength(own)).toBeLessThan(400_000);
});
