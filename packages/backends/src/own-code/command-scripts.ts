import { accessSync, constants, readFileSync, type Stats, statSync } from "node:fs";
import { delimiter, dirname, extname, relative, resolve } from "node:path";
import { sourceHash } from "./own-code.js";
import { unescaped, wordsOf } from "./shell-words.js";

/** Other files that a command names, such as its log, may change while its answers do not. */
const SCRIPT = /\.(py|[cm]?[jt]s|r|rb|jl|pl|php|lua|go|java|sh)$/i;
/** The file after one of these is a script, whatever it is called. */
const INTERPRETER = /(^|\/)(python[\d.]*|node|ruby|perl|php|Rscript|julia|(ba|da|z)?sh)$/;
const SHELL_SCRIPT = /^#!.*\b(ba|da|z)?sh\b/;
const LARGEST_SCRIPT = 64 * 1024 * 1024;

export interface Script {
  /** From the working folder. */
  path: string;
  hash: string;
}

/** The scripts that a command line runs, as far as its words tell, and those that its shell scripts name in turn. */
export function scriptsOf(command: string): Script[] {
  const hashes = new Map<string, string>();
  // Any folder that is named may be where a later name is looked up: `cd svc`, `PYTHONPATH=src`, `--directory svc`.
  const folders = new Set([resolve(".")]);
  const placesOf = (name: string) => [...folders].map((folder) => resolve(folder, name));

  function search(line: string): void {
    const words = wordsOf(line);
    for (const [index, word] of words.entries()) {
      for (const name of namesIn(word, words[index - 1])) {
        for (const path of placesOf(name)) visit(name, path, words[index - 1]);
      }
      // The command line of `sh -c "…"`.
      if (/[\s;]|&&/.test(word) && word.length < line.length) search(word);
    }
  }

  function visit(name: string, path: string, previous = ""): void {
    const stats = statsOf(path);
    if (stats?.isDirectory()) folders.add(path);
    if (!stats?.isFile() || stats.size > LARGEST_SCRIPT || hashes.has(path)) return;
    const hasScriptName = SCRIPT.test(name);
    if (!hasScriptName && extname(name) !== "") return;
    const text = readFileSync(path, "utf8");
    const isExecutable = (stats.mode & 0o111) !== 0;
    if (!hasScriptName && !isExecutable && !text.startsWith("#!") && !INTERPRETER.test(previous)) return;
    hashes.set(path, sourceHash(text));
    if (!name.endsWith(".sh") && !SHELL_SCRIPT.test(text)) return;
    folders.add(dirname(path));
    search(text.replace(/^\s*#.*$/gm, ""));
  }

  search(command);
  return [...hashes].map(([path, hash]) => ({ path: relative(".", path), hash }));
}

/** The files and folders that a word may stand for. */
function namesIn(word: string, previous: string | undefined): Set<string> {
  const module = previous === "-m" ? word : /^-m([\w.]+)$/.exec(word)?.[1];
  if (module !== undefined) {
    const path = module.replaceAll(".", "/");
    return new Set([`${path}.py`, `${path}/__main__.py`]);
  }
  const values = /^[\w-]+=(.+)$/.exec(word)?.[1]?.split(delimiter) ?? [];
  // What follows a variable, as in `$HERE/model.py`.
  const rest = word.replace(/^.*\$.*?\//, "");
  return new Set([word, unescaped(word), rest, ...values].filter((name) => name !== ""));
}

/** Most words are no path at all, and some are too long to be one. */
function statsOf(path: string): Stats | undefined {
  try {
    accessSync(path, constants.R_OK);
    return statSync(path);
  } catch {
    return undefined;
  }
}
