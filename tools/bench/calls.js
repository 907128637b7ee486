// The calls that a cache saves, and the time of a fully cached run against one on `mock` with no cache.
//   node tools/bench/calls.js [CASES]
import { execFile } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";
import { project } from "./cases.js";
import { CLI, measure, median, show } from "./measure.js";

const [count = "100000"] = process.argv.slice(2);
const CASES = 630;
const ROUNDS = 5;

async function countCalls() {
  let calls = 0;
  let billing = 0.9;
  const server = createServer((request, response) => {
    calls++;
    const probabilities = { billing, shipping: 1 - billing, technical: 0 };
    request.resume().on("end", () => response.end(JSON.stringify({ probabilities })));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const cwd = await project(CASES, { backend: { provider: "http", url: `http://127.0.0.1:${server.address().port}` } });
  async function run(what) {
    calls = 0;
    await promisify(execFile)(process.execPath, [CLI, "test", "--cache", "cache"], { cwd });
    console.log(`${what}: ${calls} calls`);
  }
  await run(`${CASES} cases, with an empty cache`);
  await run("a rerun");
  appendFileSync(join(cwd, "cases.jsonl"), `${JSON.stringify({ id: "new", input: "new", expected: "billing" })}\n`);
  await run("one added case");
  billing = 0.7;
  await run("a changed model");
  await run("a rerun after that");
  server.close();
}

async function compareTimes() {
  const cwd = await project(Number(count), { backend: { provider: "mock" } });
  measure([CLI, "test", "--cache", "cache"], { cwd });
  for (const output of [[], ["-o", "report.json"]]) {
    const ratios = Array.from({ length: ROUNDS }, () => {
      const mock = measure([CLI, "test", ...output], { cwd });
      const cached = measure([CLI, "test", ...output, "--cache", "cache"], { cwd });
      console.log(`mock ${show(mock)} | cached ${show(cached)}`);
      return cached.seconds / mock.seconds;
    });
    const what = output.length > 0 ? "with a report" : "with no report";
    console.log(`${what}, ${median(ratios).toFixed(2)} times mock, in the median of ${ROUNDS} rounds (target 1.3)`);
  }
}

await countCalls();
await compareTimes();
