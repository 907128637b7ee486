import { existsSync } from "node:fs";
import { basename, delimiter, dirname, relative } from "node:path";
import { callerWords } from "@decguard/contracts/internal";
import type { TestReport } from "../../documents/test-report.js";
import { replayCommand } from "../views/example.js";
import type { PageOptions } from "./page.js";

/** A page is read away from the terminal that made it, so its commands spell out how DecGuard was started there. */
export function pastedReplay({ backend }: TestReport, id: string, options: PageOptions): string | null {
  const { path } = options;
  return path ? replayCommand({ path, id, backend, program: programWords() }, options) : null;
}

/** `decguard` is not on the PATH of someone who ran a clone, or a project's own copy through `npx` or a script. */
function programWords(): string[] {
  const script = callerWords({ code: "", commandLine: process.argv[1] ?? "" });
  if (!/^decguard(\.js)?$/.test(basename(script))) return ["decguard"];
  const lasting = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.includes("node_modules"));
  if (basename(script) === "decguard" && lasting.includes(dirname(script))) return ["decguard"];
  const fromHere = relative(".", script);
  return ["node", fromHere.startsWith("..") ? script : fromHere];
}

/** Says where the commands work, and what else they need. */
export function replayLead({ contract }: TestReport, { path }: PageOptions): string {
  if (!path) return "Only a JSON report can be replayed, and none was written. Add -o report.json to get the commands.";
  const here = `Each command asks the model again. Run it in ${process.cwd()}`;
  if (contract.path === null) return `${here}, and add --contract with a file: this contract was built in code.`;
  if (!existsSync(contract.path)) return `${here}, and add --contract: ${contract.path} is not found from there.`;
  return `${here}, or in a copy of that folder.`;
}
