import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { renderPieces, runAudit, runCalibrate, runCheck } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { timeColumns } from "../src/html/charts/time-columns.js";
import { shellWord } from "../src/inert.js";
import { BIN, casesOf, contractOf, executablePath, golden, inBrowser, LABELS, made, modelOf } from "./support/pages.js";

const DAY = 86_400_000;

/** 14 days, of which the 4th and the 5th have no record. From the 10th on, `it` is right for half of its records. */
function check(output, { outcomes = true, ...production } = {}) {
  const days = [0, 1, 2, 5, 6, 7, 8, 9, 10, 11, 12, 13];
  const records = days.flatMap((day) =>
    Array.from({ length: 300 }, (_, n) => {
      const locale = ["en", "de", "it"][n % 3];
      const isWrong = locale === "it" && day >= 9 ? n % 2 === 0 : n % 10 === 0;
      return {
        timestamp: new Date(Date.UTC(2026, 2, 2) + day * DAY).toISOString(),
        probabilities: { a: 0.8, b: 0.2 },
        outcome: outcomes ? (isWrong ? "b" : "a") : null,
        metadata: { locale },
      };
    }),
  );
  const contract = contractOf(["a", "b"], { production: { segments: ["locale"], window: "day", ...production } });
  return runCheck(contract, { dataset: folder({ "log.jsonl": jsonLines(records) })("log.jsonl"), output });
}

function audit(output, rowAt, options = {}) {
  const table = folder({ "table.jsonl": jsonLines(Array.from({ length: 600 }, (_, n) => rowAt(n))) })("table.jsonl");
  return runAudit(table, { target: "truth", prediction: "predicted", output, ...options });
}

/** Each prediction is off by 2, and one amount is huge. */
const regression = (output) =>
  audit(output, (n) => ({ predicted: 10.5 + n / 10, truth: n === 599 ? 1e6 : 10.5 + n / 10 + (n % 2 ? 2 : -2) }));

describe.skipIf(!executablePath)("in a browser", () => {
  const { open } = inBrowser();
  const rowsOf = (place) =>
    place.locator("tbody tr").evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

  /** Presses the button, and pastes what it copied. */
  async function copied(page, place) {
    await place.getByRole("button", { name: "Copy" }).first().press("Enter");
    await place.getByRole("button", { name: "Copied" }).waitFor();
    await page.evaluate(`document.body.appendChild(document.createElement("textarea")).focus()`);
    await page.keyboard.press("ControlOrMeta+V");
    return page.locator("textarea").inputValue();
  }

  test("the copied command replays its failure, with no decguard on PATH, and the page names no home folder", async () => {
    const id = `it's "$HOME" \`x\`  !\n\u200bé`;
    const properties = { letter_case: { styles: ["upper"], max_flip_rate: 0 } };
    const at = folder({
      "my contract.json": JSON.stringify(contractOf(["a", "b"], { dataset: "cases.jsonl", properties })),
      "cases.jsonl": jsonLines([{ id, input: "ticket", expected: "a" }]),
      "my model.mjs": "export default ({ input }) => (/[a-z]/.test(input) ? { a: 1, b: 0 } : { a: 0, b: 1 });",
    });
    const HOME = fileURLToPath(new URL("../../..", import.meta.url));
    const options = {
      cwd: at("."),
      env: { HOME, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` },
      encoding: "utf8",
    };
    const { page, section, html } = await open(([, html]) => {
      const words = ["fuzz", "my contract.json", "--module", "./my model.mjs", "--output=-it's.json", "-o", html];
      const fuzzed = spawnSync(process.execPath, [BIN, ...words], options);
      expect(fuzzed).toMatchObject({ status: 1, stderr: "" });
    });
    const failures = section("Smallest failures");
    expect(await failures.innerText()).toContain("where it finds -it's.json and my contract.json.");
    for (const place of [HOME, at(".")]) expect(html.replaceAll("<wbr>", "")).not.toContain(place);
    const replayed = spawnSync("bash", ["-c", await copied(page, failures)], options);
    expect(replayed).toMatchObject({ status: 1, stdout: expect.stringContaining("1 of 1 failure reproduced") });
  });

  test("lines to paste are copied whole, also where the page has no clipboard", async () => {
    const { page, document } = await open(async (output) => {
      const report = await golden([], { backend: modelOf(LABELS, 50) });
      return runCalibrate(report, { output });
    });
    expect(await page.locator("h2").allInnerTexts()).toEqual(
      expect.arrayContaining(["Reliability, before", "Reliability, after"]),
    );
    const [lines, box] = await Promise.all(["pre", ".copyable"].map((part) => page.locator(part).boundingBox()));
    expect(lines.width).toBe(box.width);
    await page.evaluate(`Object.defineProperty(navigator, "clipboard", {})`);
    const [{ temperature }] = Object.values(document.calibration);
    expect(await copied(page, page)).toMatch(new RegExp(`^calibration:\n  \\w+: { temperature: ${temperature} }$`));
  });

  test("a log's map has each segment's figure for each day, and marks where it changed", async () => {
    const { page, section, incidents } = await open(check);
    const map = section("Accuracy by segment and time");
    const row = (name, late) => [name, "90", "90", "90", "–", "–", "90", "90", "90", "90", ...Array(5).fill(late)];
    const rows = [row("overall", "77"), row("locale=it", "50"), row("locale=de", "90"), row("locale=en", "90")];
    expect(await rowsOf(map)).toEqual(rows);
    const italian = map.locator("tbody tr").nth(1);
    expect(await italian.locator(".below").count()).toBe(5);
    expect(await italian.locator(".starts").evaluate((cell) => cell.cellIndex)).toBe(10);
    expect(await map.locator("thead tr + tr th").nth(9).getAttribute("aria-label")).toBe("2026-03-11");
    expect((await rowsOf(section("Changes")))[0]).toEqual([
      "locale=it",
      "accuracy",
      "2026-03-11",
      "0.900",
      "0.500",
      "",
    ]);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
    expect(incidents).toEqual([]);

    // Each line is drawn in two pieces, and the keyboard reads off any day.
    const lines = await page.locator('figure [aria-label="line"] path').all();
    expect(lines).toHaveLength(4);
    for (const line of lines) expect((await line.getAttribute("d")).match(/M/g)).toHaveLength(2);
    const readout = async () => [
      await page.locator(".dates b").innerText(),
      await page.locator("figcaption").first().innerText(),
    ];
    expect(await readout()).toEqual(["2026-03-15", "accuracy 0.767"]);
    await page.getByRole("slider").press("Home");
    expect(await readout()).toEqual(["2026-03-02", "accuracy 0.900"]);
    for (let step = 0; step < 3; step++) await page.getByRole("slider").press("ArrowRight");
    expect(await readout()).toEqual(["no record for 2 days from 2026-03-05", "accuracy n/a"]);
  });

  test("a classifier's audit opens with its scores, and its reliability is that of the table", async () => {
    const rowAt = (n) => ({ predicted: n < 200 ? 0.25 : 0.85, truth: n % (n < 200 ? 2 : 10) ? "yes" : "no" });
    const { page, section } = await open((output) => audit(output, rowAt, { positive: "yes" }));
    expect(await page.locator("main h2").first().innerText()).toBe("Scores");
    expect(await section("Reliability").locator("circle title").allTextContents()).toEqual([
      "200 answers at P(positive) 0.250: share of positives 0.500 (0.431 to 0.569)",
      "400 answers at P(positive) 0.850: share of positives 0.900 (0.867 to 0.926)",
    ]);
  });

  test("a regression's audit draws every row or counts it, and has the error of each band", async () => {
    const { section, incidents } = await open(regression);
    const fit = section("Predicted against actual");
    const counts = (await fit.locator("rect title").allTextContents()).map((title) => Number.parseInt(title, 10));
    const [outside] = /\d+(?= extreme rows? not drawn)/.exec(await fit.innerText());
    expect(counts.reduce((sum, count) => sum + count)).toBe(600 - Number(outside));
    expect(counts.length).toBeGreaterThan(30);
    const bands = await rowsOf(section("Error by band"));
    expect(await section("Lorenz curve").innerText()).toContain("The Gini is");
    expect(bands).toHaveLength(10);
    expect(bands[1].slice(0, 6)).toEqual(["16.5 to 22.4", "60", "19.4", "19.4", "2.000", "1.000"]);
    expect(incidents).toEqual([]);
  });
});

test("a log with no outcome has a map of its confidence", async () => {
  const { html } = await made((output) => check(output, { outcomes: false }));
  expect(html).toContain("Confidence by segment and time");
  expect(html).toContain('title="100 records">80<');
});

test("a long log's columns join windows, and a stray timestamp takes only two", () => {
  const days = Array.from({ length: 70 }, (_, day) => 20_000 + day);
  const weeks = days.filter((_, day) => day % 7 === 0);
  expect(timeColumns(days, "day")).toEqual({ span: 7, starts: weeks });
  expect(timeColumns([0, ...days], "day")).toEqual({ span: 7, starts: [0, 1, ...weeks] });
});

test("a multiclass audit says which label each figure is about", async () => {
  const labels = ["cat", "dog", "fox"];
  const rowAt = (n) => ({ site: n < 300 ? "a" : "b", truth: labels[n % 3], predicted: labels[n < 200 ? 1 : n % 3] });
  const { html, document } = await made((output) => audit(output, rowAt, { protected: ["site"] }));
  expect(html).toContain("Rates by site, for “dog”");
  expect([...(await renderPieces(document, "text"))].join("")).toMatch(/rate\[dog] +tpr\[(\w+)] +fpr\[\1]/);
});

test("a page offers no command when no JSON was written, and none with an id that it masks", async () => {
  const { html } = await made(([, output]) => golden(output, { mode: "fuzz" }));
  expect(html).toContain("Only a JSON report can be replayed, and none was written.");
  const dataset = casesOf(LABELS, 3, "a@example.com").map((item) => ({ ...item, id: `${item.id}@example.com` }));
  const masked = await made((output) => golden(output, { mode: "all", dataset, settings: { audit: {} } }));
  expect(masked.html).toMatch(/<code>decguard replay \S+page\.json<\/code>/);
});

test("a shell reads back each word of a command", () => {
  const words = ["", "=ls", "~", "a'b", "$(x) *", "a\nb\t", "\u202e\u00a0é", "\\n", "\u001b1"];
  const { stdout } = spawnSync("bash", ["-c", `printf '%s\\0' ${words.map(shellWord).join(" ")}`], {
    encoding: "utf8",
  });
  expect(stdout.split("\0").slice(0, -1)).toEqual(words);
});
