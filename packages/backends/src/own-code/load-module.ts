import { existsSync, readFileSync, realpathSync } from "node:fs";
import { type AnswerForm, DecGuardError } from "@decguard/contracts";
import { bundledError, fileFault, isObject, listOf, messageOf, quote } from "@decguard/contracts/internal";
import { isBackend } from "../adopt.js";
import type { AnyBackend } from "../backend.js";
import { CallableBackend, type PartialDecideFunction } from "../callable.js";
import { environmentScrubber } from "./secrets.js";

/** One export of a user's file. It is plain data, so a worker thread can load it too. */
export interface ModuleTarget {
  /** As the user wrote it, for messages. */
  file: string;
  path: string;
  exported: string;
  /** The file's text when the run began. A thread that starts later runs the same. */
  source: string;
}

/** Reads `FILE[#export]`, and runs nothing. A file whose own name has a `#` wins. */
export function findModule(specifier: string): ModuleTarget {
  const named = existsSync(specifier) ? null : /^(.+)#([^#/\\.]+)$/.exec(specifier);
  const file = named?.[1] ?? specifier;
  const exported = named?.[2] ?? "default";
  try {
    return { file, path: realpathSync(file), exported, source: readFileSync(file, "utf8") };
  } catch (cause) {
    throw new DecGuardError("usage", `cannot read the module ${file}: ${fileFault(cause)}`, { cause });
  }
}

/** jiti reads its compiler from a file of its own, so it is imported in a way that bundlers do not follow. */
async function importJiti(): Promise<typeof import("jiti")> {
  let url: string;
  try {
    url = import.meta.resolve("jiti");
  } catch {
    throw bundledError("loading a module by its path", "import the model and pass it as backend");
  }
  return import(url);
}

/** Runs the module and gives its export. It runs afresh each time, because a run closes the backend that it is given. */
async function importModule({ file, path, exported, source }: ModuleTarget): Promise<unknown> {
  const { createJiti } = await importJiti();
  let exports: unknown;
  try {
    const jiti = createJiti(path, { fsCache: false, moduleCache: false, tsconfigPaths: true, jsx: true });
    exports = await jiti.evalModule(source, { filename: path, async: true, forceTranspile: true });
  } catch (cause) {
    const message = messageOf(cause);
    const why = environmentScrubber()(message);
    // A cause is printed with its error, so one that holds a secret is left out.
    throw new DecGuardError("plugin", `the module ${file} failed to load: ${why}`, why === message ? { cause } : {});
  }
  const members: Record<string, unknown> = Object(exports);
  if (Object.hasOwn(members, exported)) return members[exported];
  // All that a CommonJS module exports is its default.
  const isModel = typeof exports === "function" || isBackend(exports);
  if (exported === "default" && isModel && !Object.hasOwn(members, "__esModule")) return exports;
  const names = Object.keys(members);
  const advice = names.length > 0 ? `; it exports ${listOf(names)}, so name one, as in ${file}#${names[0]}` : "";
  const wanted = exported === "default" ? "default export" : `export ${quote(exported)}`;
  throw new DecGuardError("plugin", `the module ${file} has no ${wanted}${advice}`);
}

export async function moduleBackend(target: ModuleTarget, answers: AnswerForm | undefined): Promise<AnyBackend> {
  const found = await importModule(target);
  if (isBackend(found)) return found;
  if (isPlainFunction(found)) return new CallableBackend(found, { answers });
  const advice =
    typeof found === "function"
      ? "is a class; export an instance of it"
      : "must be a function from request to answer, or an object with predict(request)";
  throw new DecGuardError("plugin", `the export ${quote(target.exported)} of ${target.file} ${advice}`);
}

/** What it returns is not known here. The runner checks each answer. */
function isPlainFunction(value: unknown): value is PartialDecideFunction {
  return typeof value === "function" && !(isObject(value.prototype) && "predict" in value.prototype);
}
