// The runner against a bare undici.Pool loop, over loopback HTTP: node tools/bench/runner.js [CASES]
import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";

const [cases = "100000", role, url] = process.argv.slice(2);
const CONCURRENCY = 32;
const ROUNDS = 3;
const decision = { name: "team", type: "choice", labels: ["billing", "shipping", "technical"] };
const questions = () =>
  Array.from({ length: Number(cases) }, (_, i) => ({ caseId: `c${i}`, input: `I was charged twice for order ${i}` }));

const CONTENDERS = {
  async bare() {
    const { Pool } = createRequire(new URL("../../packages/backends/", import.meta.url))("undici");
    const pool = new Pool(url);
    const headers = { "content-type": "application/json" };
    const queue = questions().values();
    const answers = [];
    async function lane() {
      for (const { caseId, input } of queue) {
        const body = JSON.stringify({ protocol: "decguard.http/0.1", case_id: caseId, model: null, decision, input });
        answers.push(await (await pool.request({ path: "/", method: "POST", headers, body })).body.json());
      }
    }
    await Promise.all(Array.from({ length: CONCURRENCY }, lane));
    await pool.close();
    return answers.length;
  },

  async runner() {
    const { createBackend, Runner } = await import("../../packages/backends/dist/internal.js");
    const folder = mkdtempSync(join(tmpdir(), "decguard-bench-"));
    const runner = new Runner(
      await createBackend({ provider: "http", url }, { name: "default", decision, baseDir: "." }),
      {
        decision,
        evaluation: { max_concurrency: CONCURRENCY, timeout_s: 300, probability_tolerance: 0.001 },
        journal: { path: join(folder, "journal"), resume: false },
      },
    );
    const answers = await runner.askAll(questions());
    await runner.close();
    rmSync(folder, { recursive: true });
    return answers.filter(({ result }) => result).length;
  },
};

if (role === "server") {
  const answer = JSON.stringify({ probabilities: { billing: 0.9, shipping: 0.06, technical: 0.04 } });
  const server = createServer((request, response) => request.resume().on("end", () => response.end(answer)));
  server.listen(0, "127.0.0.1", () => process.send(`http://127.0.0.1:${server.address().port}`));
  process.on("disconnect", () => process.exit());
} else if (role) {
  const answered = await CONTENDERS[role]();
  if (answered !== Number(cases)) throw new Error(`${role} got only ${answered} answers`);
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  console.log(
    JSON.stringify({ s: performance.now() / 1e3, cpuS: (userCPUTime + systemCPUTime) / 1e6, mb: maxRSS / 1024 }),
  );
} else {
  const server = fork(process.argv[1], [cases, "server"]);
  const [address] = await once(server, "message");
  const measure = (name) => JSON.parse(execFileSync(process.execPath, [process.argv[1], cases, name, address]));
  const show = ({ s, cpuS, mb }) => `${s.toFixed(2)} s, ${cpuS.toFixed(2)} s of CPU, ${mb.toFixed(0)} MB`;
  for (let round = 0; round < ROUNDS; round++) {
    const [bare, runner] = [measure("bare"), measure("runner")];
    console.log(`bare ${show(bare)} | runner with journal ${show(runner)} | ${(runner.s / bare.s).toFixed(2)}x`);
  }
  server.disconnect();
}
