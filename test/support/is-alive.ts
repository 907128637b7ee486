import { existsSync, readFileSync } from "node:fs";

export function isAlive(pid) {
  const stat = `/proc/${pid}/stat`;
  try {
    return process.kill(pid, 0) && !(existsSync(stat) && /\) Z/.test(readFileSync(stat, "utf8")));
  } catch {
    return false;
  }
}
