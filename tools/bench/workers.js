// The embedding model in process against `workers: 2`, once loaded: node tools/bench/workers.js [CASES]
// It needs two idle cores: the threads had them if their CPU time is about twice the time that passed.
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createBackend, Runner } from "../../packages/backends/dist/internal.js";

const cases = Number(process.argv[2] ?? 400);
const decision = { name: "team", type: "choice", labels: ["billing", "shipping", "technical"] };
const evaluation = { max_concurrency: 4, timeout_s: 300, probability_tolerance: 0.001 };
const questions = (count, topic) =>
  Array.from({ length: count }, (_, i) => ({
    caseId: `c${i}`,
    input: `I was charged twice for ${topic} ${i} last week`,
  }));

const baseDir = mkdtempSync(join(tmpdir(), "decguard-bench-"));
mkdirSync(join(baseDir, "node_modules"));
const plugin = fileURLToPath(new URL("../../plugins-example/backend-embedding", import.meta.url));
symlinkSync(plugin, join(baseDir, "node_modules/embedding"), "junction");

async function measure(workers) {
  const backend = await createBackend({ provider: "embedding", workers }, { name: "default", decision, baseDir });
  const runner = new Runner(backend, { decision, evaluation });
  await runner.checkHealth();
  await runner.askAll(questions(200, "parcel"));
  const [start, cpuBefore] = [performance.now(), process.cpuUsage()];
  const failed = (await runner.askAll(questions(cases, "order"))).find(({ error }) => error);
  const elapsed = (performance.now() - start) / 1000;
  const { user, system } = process.cpuUsage(cpuBefore);
  await runner.close();
  if (failed) throw new Error(failed.error.message);
  return { s: elapsed, cpuS: (user + system) / 1e6 };
}

const show = ({ s, cpuS }) => `${s.toFixed(2)} s, ${cpuS.toFixed(2)} s of CPU`;
for (let round = 0; round < 3; round++) {
  const [alone, hosted] = [await measure(undefined), await measure(2)];
  console.log(`in process ${show(alone)} | workers: 2 ${show(hosted)} | ${(alone.s / hosted.s).toFixed(2)}x as fast`);
}
rmSync(baseDir, { recursive: true });
