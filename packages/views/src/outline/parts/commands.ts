import { homedir } from "node:os";
import { basename, delimiter, dirname, relative } from "node:path";
import { recordedCode } from "@decguard/backends/internal";
import { callerWords } from "@decguard/contracts/internal";
import type { TestReport } from "@decguard/judge/internal";
import { shellWord } from "../../inert.js";
import type { ViewOptions } from "../outline.js";

const LONGEST_ID = 300;

/**
 * Replays one pair, or is null where no JSON was written. If the id is masked, or cannot be written in a command, it
 * replays every failing pair.
 */
export function replayCommand({ backend }: TestReport, id: string, { path, show }: ViewOptions): string | null {
  if (!path) return null;
  const canBeWritten = show(id, LONGEST_ID) === id && !/[\0\p{Cs}]/u.test(id);
  const words = ["replay", path.replace(/^-/, "./-"), ...(canBeWritten ? ["--id", id] : [])];
  const code = recordedCode(backend);
  if (code) words.push(`--${code.kind}`, code.value);
  if (code && backend.answers) words.push("--answers", backend.answers);
  return commandOf(words);
}

/** A command to paste into a shell. It starts DecGuard in the way that this process was started. */
export function commandOf(words: readonly string[]): string {
  return [program(), ...words.map(shellWord)].join(" ");
}

/** `decguard` is not on the PATH of someone who ran a clone, or a project's own copy through `npx` or a script. */
function program(): string {
  const script = callerWords({ code: "", commandLine: process.argv[1] ?? "" });
  if (!/^decguard(\.js)?$/.test(basename(script))) return "decguard";
  const lasting = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.includes("node_modules"));
  if (basename(script) === "decguard" && lasting.includes(dirname(script))) return "decguard";
  return `node ${withoutHome(script)}`;
}

/** A file as a shell word. Views are shared, and the path of a home folder holds its owner's name. */
function withoutHome(file: string): string {
  const fromHere = relative(".", file);
  const fromHome = relative(homedir(), file);
  const isBelow = (path: string) => !path.startsWith("..");
  const isHomeNearer = isBelow(fromHome) && (!isBelow(fromHere) || fromHome.length < fromHere.length);
  if (isHomeNearer) return `~/${shellWord(fromHome)}`;
  return shellWord(isBelow(fromHere) ? fromHere : file);
}
