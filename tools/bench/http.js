// `decguard test` over loopback HTTP, with its journal and report, against a bare undici.Pool loop.
//   node tools/bench/http.js [CASES]
import { fork } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { cases, LABELS, project } from "./cases.js";
import { CLI, measure, median, show } from "./measure.js";

const [count = "100000", role, url] = process.argv.slice(2);
const CONCURRENCY = 32;
const ROUNDS = 5;

function serve() {
  const answer = JSON.stringify({ probabilities: { billing: 0.9, shipping: 0.06, technical: 0.04 } });
  const server = createServer((request, response) => request.resume().on("end", () => response.end(answer)));
  server.listen(0, "127.0.0.1", () => process.send(`http://127.0.0.1:${server.address().port}`));
  process.on("disconnect", () => process.exit());
}

async function bareLoop() {
  const { Pool } = createRequire(new URL("../../packages/backends/", import.meta.url))("undici");
  const pool = new Pool(url);
  const headers = { "content-type": "application/json" };
  const decision = { name: "team", type: "choice", labels: LABELS };
  const queue = cases(Number(count));
  async function lane() {
    for (const { id, input } of queue) {
      const body = JSON.stringify({ protocol: "decguard.http/0.1", case_id: id, model: null, decision, input });
      await (await pool.request({ path: "/", method: "POST", headers, body })).body.json();
    }
  }
  await Promise.all(Array.from({ length: CONCURRENCY }, lane));
  await pool.close();
}

async function compare() {
  const server = fork(process.argv[1], [count, "server"]);
  const [address] = await once(server, "message");
  const sections = { backend: { provider: "http", url: address }, evaluation: { max_concurrency: CONCURRENCY } };
  const cwd = await project(Number(count), sections);
  const ratios = Array.from({ length: ROUNDS }, () => {
    const bare = measure([process.argv[1], count, "bare", address]);
    const test = measure([CLI, "test", "-o", "report.json"], { cwd });
    console.log(`bare loop ${show(bare)} | decguard test ${show(test)}`);
    return { wall: test.seconds / bare.seconds, cpu: test.cpuSeconds / bare.cpuSeconds };
  });
  const [wall, cpu] = ["wall", "cpu"].map((kind) => median(ratios.map((ratio) => ratio[kind])).toFixed(2));
  console.log(`${wall} times the bare loop (target 1.4) and ${cpu} times its CPU, in the median of ${ROUNDS} rounds`);
  server.disconnect();
}

await { server: serve, bare: bareLoop }[role]?.();
if (!role) await compare();
