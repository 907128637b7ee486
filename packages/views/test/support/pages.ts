// Small runs to make pages of, and a browser to open them in.
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { CallableBackend, runDiff, runTest } from "@decguard/sdk";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { folder } from "../../../../test/support/folder.js";

export const BIN = fileURLToPath(new URL("../../../cli/bin/decguard.js", import.meta.url));

/** Where a program is installed, if it is. */
export const onPath = (program) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((place) => join(place, program))
    .find((path) => existsSync(path));

export const executablePath = onPath("chromium");
if (!executablePath) process.stderr.write("Skipping the HTML report's browser tests: there is no chromium on PATH.\n");

const QUIET = ["gpu", "quic", "background-networking", "component-update", "sync"].map((name) => `--disable-${name}`);

export const contractOf = (options, more = {}) => ({
  schema_version: "0.1",
  decision: { name: "team", type: "choice", options },
  backend: { provider: "mock" },
  ...more,
});

/** Case `n` expects the labels in turn, and is answered with a confidence of 0.5 + (n mod 50) / 100. */
export const casesOf = (labels, length, text = "ticket") =>
  Array.from({ length }, (_, n) => ({
    id: `c${n}`,
    input: `${text} number ${n}`,
    expected: labels[n % labels.length],
    metadata: { channel: n % 3 ? "chat" : "email" },
  }));

/** Wrong for each `every`th case, and for any input in capitals. */
export const modelOf = (labels, every = 7) =>
  new CallableBackend(({ input }) => {
    const n = Number(/\d+$/.exec(input)?.[0] ?? 0);
    const slip = Number(n % every === 0) + Number(!/[a-z]/.test(input));
    const confidence = 0.505 + (n % 50) / 100;
    const p = (index) => (index === (n + slip) % labels.length ? confidence : (1 - confidence) / (labels.length - 1));
    return Object.fromEntries(labels.map((label, index) => [label, p(index)]));
  });

export const LABELS = ["billing", "shipping", "10"];
export const SETTINGS = {
  evaluation: { confidence_threshold: 0.7, segment_by: ["channel"] },
  requirements: { min_accuracy: 0.9 },
  properties: { letter_case: { styles: ["upper"], max_flip_rate: 0 } },
  fuzz: { max_minimized: 2 },
  policy: { routes: [{ when: { confidence_gte: 0.8 }, action: "accept" }, { action: "abstain" }] },
};

export function golden(output, { labels = LABELS, settings = {}, ...options } = {}) {
  const defaults = { backend: modelOf(labels), dataset: casesOf(labels, 120), output };
  return runTest(contractOf(labels, { ...SETTINGS, ...settings }), { ...defaults, ...options });
}

export async function diff(output, at, options = {}) {
  await golden(at("a.json"), options);
  await golden(at("b.json"), { ...options, backend: modelOf(options.labels ?? LABELS, 3) });
  return runDiff(at("a.json"), at("b.json"), { segmentBy: ["channel"], output });
}

/** Makes a document, with its page in a file. */
export async function made(make) {
  const at = folder();
  const document = await make([at("page.json"), at("page.html")], at);
  return { document, path: at("page.html"), html: readFileSync(at("page.html"), "utf8") };
}

/** Call it inside `describe`, whose tests then share one browser. */
export function inBrowser() {
  let browser;
  /** Most tests share one, because a new tab takes longer than they do. */
  let phone;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: QUIET });
    phone = await browser.newPage({ viewport: { width: 390, height: 800 } });
  });
  afterAll(() => browser?.close());

  /** `incidents` gathers every request, dialog, error and console message. */
  async function open(make, page = phone) {
    const { path, ...rest } = await made(make);
    onTestFinished(() => {
      for (const event of ["request", "console", "pageerror", "dialog"]) page.removeAllListeners(event);
    });
    const url = pathToFileURL(path).href;
    const incidents = [];
    page.on("request", (request) => request.url() !== url && incidents.push(request.url()));
    page.on("console", (message) => incidents.push(message.text()));
    page.on("pageerror", (error) => incidents.push(error.message));
    page.on("dialog", (dialog) => incidents.push(dialog.message()) && dialog.dismiss());
    await page.goto(url);
    const section = (name) => page.getByRole("region", { name, exact: true });
    return { page, section, incidents, ...rest };
  }

  return { open, newPage: (options) => browser.newPage(options) };
}
