// The embedding model in process against `workers: 2`, once loaded: node tools/bench/workers.js [CASES]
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

async function seconds(workers) {
  const backend = await createBackend({ provider: "embedding", workers }, { name: "default", decision, baseDir });
  const runner = new Runner(backend, { decision, evaluation });
  await runner.checkHealth();
  await runner.askAll(questions(40, "parcel"));
  const start = performance.now();
  const failed = (await runner.askAll(questions(cases, "order"))).find(({ error }) => error);
  const elapsed = (performance.now() - start) / 1000;
  await runner.close();
  if (failed) throw new Error(failed.error.message);
  return elapsed;
}

for (let round = 0; round < 3; round++) {
  const [alone, hosted] = [await seconds(undefined), await seconds(2)];
  console.log(
    `in process ${alone.toFixed(2)} s | workers: 2 ${hosted.toFixed(2)} s | ${(alone / hosted).toFixed(2)}x as fast`,
  );
}
rmSync(baseDir, { recursive: true });
