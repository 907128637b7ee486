// The processor time that the HTML report of 10,000 cases takes to open and to filter. It needs `chromium` on PATH.
//   node tools/bench/page.js
import { execSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { runTest } from "../../packages/sdk/dist/index.js";
import { median } from "./measure.js";

const { chromium } = createRequire(new URL("../../packages/views/", import.meta.url))("playwright-core");

const folder = mkdtempSync(join(tmpdir(), "decguard-page-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const output = join(folder, "report.html");

const options = Array.from({ length: 77 }, (_, n) => `intent_${n}`);
const dataset = Array.from({ length: 10_000 }, (_, n) => ({
  input: `${"My card was charged twice. ".repeat(7)}Ticket ${n}`,
  expected: options[n % options.length],
  metadata: { store: `s${n % 200}` },
}));
const contract = {
  schema_version: "0.1",
  decision: { name: "intent", type: "choice", options },
  backend: { provider: "mock" },
  evaluation: { segment_by: ["store"] },
};
await runTest(contract, { dataset, output });

const browser = await chromium.launch({ executablePath: execSync("command -v chromium").toString().trim() });
const page = await browser.newPage();
const session = await page.context().newCDPSession(page);
await session.send("Performance.enable", { timeDomain: "threadTicks" });
const url = pathToFileURL(output).href;

async function spent() {
  const { metrics } = await session.send("Performance.getMetrics");
  return 1000 * metrics.find(({ name }) => name === "TaskDuration").value;
}

/** The milliseconds that the page's main thread works, until the result has been drawn. */
async function timeOf(fragment) {
  const before = await spent();
  await page.goto(url + fragment);
  await page.evaluate("new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))");
  return Math.round((await spent()) - before);
}

async function medianOf(fragmentFor) {
  const times = [];
  for (let n = 1; n <= 9; n++) times.push(await timeOf(fragmentFor(n)));
  return median(times);
}

console.log(`Opening ${(statSync(output).size / 1e6).toFixed(1)} MB: ${await timeOf("")} ms`);
console.log(`A filter: ${await medianOf((n) => `#cases?segment.store=s${n}&outcome=wrong`)} ms`);
console.log(`The first search: ${await timeOf("#cases?search=twice")} ms`);
console.log(`A later search: ${await medianOf((n) => `#cases?search=ticket+${n}`)} ms`);
await browser.close();
