import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { createBackend, Runner, reviewBackend } from "@decguard/backends/internal";
import { formatIssue } from "@decguard/contracts/internal";
import { onTestFinished, vi } from "vitest";

export const TEAM = {
  name: "team",
  type: "choice",
  labels: ["billing", "shipping", "technical"],
  description: "Which team?",
};
export const YES_NO = { name: "urgent", type: "noul", labels: ["yes", "no"], description: "Is it urgent?" };
export const LEVEL = { name: "level", type: "score", labels: ["low", "medium", "high"], description: "How bad?" };

export const SURE = { billing: 1, shipping: 0, technical: 0 };

/** A runner for a contract's backend or for an instance, closed after the test. Its notices are in `notices`. */
export async function runnerFor(backend, { decision = TEAM, baseDir = ".", evaluation = {}, ...options } = {}) {
  const notices = [];
  const made = "predict" in backend ? backend : await createBackend(backend, { name: "default", decision, baseDir });
  const runner = new Runner(made, {
    decision,
    evaluation: { max_concurrency: 4, timeout_s: 60, probability_tolerance: 0.001, ...evaluation },
    onNotice: (notice) => notices.push(notice),
    ...options,
  });
  onTestFinished(() => runner.close());
  return Object.assign(runner, { notices });
}

/** One answer from a fresh runner. */
export async function answerOf(backend, { input = "text", shown = undefined, ...options } = {}) {
  return (await runnerFor(backend, options)).ask({ caseId: "c1", input, shown });
}

export const questions = (count) => Array.from({ length: count }, (_, i) => ({ caseId: `c${i}`, input: `input ${i}` }));

export async function issuesOf(config, { decision = TEAM, baseDir = "." } = {}) {
  const { issues } = await reviewBackend(config, { name: "default", decision, baseDir, tolerance: 0.001 });
  return issues.map(formatIssue);
}

/** Sets environment variables until the test ends. */
export function setEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** The files of an installed package that provides the backend `name`. */
export const pluginFiles = (name, source) => ({
  [`node_modules/${name}-plugin/package.json`]: {
    name: `${name}-plugin`,
    version: "1.0.0",
    type: "module",
    decguard: { backends: { [name]: "./index.js" } },
  },
  [`node_modules/${name}-plugin/index.js`]: source,
});

/** A run in a process of its own. `printed` is what it printed by the time it ended by itself. */
export function childRun(options, { shell = "" } = {}) {
  const script = fileURLToPath(new URL("fixtures/run.js", import.meta.url));
  const child = spawn("sh", ["-c", `${shell}exec "$@"`, "sh", process.execPath, script, JSON.stringify(options)]);
  onTestFinished(() => void child.kill("SIGKILL"));
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { child, printed: ended.then(([stdout, stderr]) => stderr || (stdout && JSON.parse(stdout))) };
}
