import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, dirname, relative } from "node:path";
import { callerWords } from "@decguard/contracts/internal";
import type { TestReport } from "@decguard/judge/internal";
import type { PageOptions } from "../../html/page.js";
import { shellWord } from "../../inert.js";
import { replayCommand } from "./example.js";

/** A page is read away from the terminal that made it, so its commands spell out how DecGuard was started there. */
export function pastedReplay({ backend }: TestReport, id: string, options: PageOptions): string | null {
  const { path } = options;
  return path ? replayCommand({ path, id, backend, program: program() }, options) : null;
}

/** `decguard` is not on the PATH of someone who ran a clone, or a project's own copy through `npx` or a script. */
function program(): string {
  const script = callerWords({ code: "", commandLine: process.argv[1] ?? "" });
  if (!/^decguard(\.js)?$/.test(basename(script))) return "decguard";
  const lasting = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.includes("node_modules"));
  if (basename(script) === "decguard" && lasting.includes(dirname(script))) return "decguard";
  return `node ${withoutHome(script)}`;
}

/** A file as a shell word. Pages are shared, and the path of a home folder holds its owner's name. */
function withoutHome(file: string): string {
  const fromHere = relative(".", file);
  const fromHome = relative(homedir(), file);
  const isBelow = (path: string) => !path.startsWith("..");
  const isHomeNearer = isBelow(fromHome) && (!isBelow(fromHere) || fromHome.length < fromHere.length);
  if (isHomeNearer) return `~/${shellWord(fromHome)}`;
  return shellWord(isBelow(fromHere) ? fromHere : file);
}

/** Says where the commands work, and what else they need. The folder's own path could give a user's name away. */
export function replayLead({ contract }: TestReport, { path }: PageOptions): string {
  if (!path) return "Only a JSON report can be replayed, and none was written. Add -o report.json to get the commands.";
  const here = `Each command asks the model again. Run it in the folder that DecGuard was run in, where it finds ${path}`;
  if (contract.path === null) return `${here}. Add --contract with a file: this contract was built in code.`;
  if (!existsSync(contract.path)) return `${here}. Add --contract: ${contract.path} is not found from there.`;
  return `${here} and ${contract.path}.`;
}
