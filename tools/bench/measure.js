// Runs a Node program in a process of its own, and gives its wall time, CPU time and peak memory.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../packages/cli/bin/decguard.js", import.meta.url));

const REPORT_PEAK = `data:text/javascript,import { writeSync } from "node:fs"; import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

export function measure(args, { cwd, exitCodes = [0] } = {}) {
  const start = performance.now();
  const stdio = ["ignore", "pipe", "pipe", "pipe"];
  const { status, output } = spawnSync(process.execPath, ["--import", REPORT_PEAK, ...args], {
    cwd,
    stdio,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (!exitCodes.includes(status)) throw new Error(`${args.join(" ")} exited with ${status}\n${output[1]}${output[2]}`);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(output[3]);
  return {
    seconds: (performance.now() - start) / 1000,
    cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
    megabytes: maxRSS / 1024,
    stdout: output[1],
  };
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const show = ({ seconds, cpuSeconds, megabytes }) =>
  `${seconds.toFixed(2)} s, ${cpuSeconds.toFixed(2)} s of CPU, ${megabytes.toFixed(0)} MB`;
