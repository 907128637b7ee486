import { copyFile } from "node:fs/promises";
import { resolve } from "node:path";
import { DecGuardError } from "@decguard/contracts";
import { messageOf } from "@decguard/contracts/internal";
import type { Stamp } from "@decguard/judge/internal";
import { type Document, renderPieces } from "@decguard/reports";
import { checkWritable, formatOf, writeWhole } from "@decguard/reports/internal";
import { pageAssets } from "@decguard/views/internal";
import manifest from "../../package.json" with { type: "json" };
import type { DocumentOptions } from "../options.js";

/** The work is done, but a file could not be written. The result is in `document`. */
export class NotSavedError extends DecGuardError {
  constructor(
    readonly document: Document,
    cause: unknown,
  ) {
    super("report", messageOf(cause), { cause });
  }
}

export function stamp({ failOnWarn = false }: DocumentOptions): Stamp {
  return { decguard_version: manifest.version, created_at: new Date().toISOString(), fail_on_warn: failOnWarn };
}

const pathsOf = ({ output = [] }: DocumentOptions) => [output].flat();

export function jsonOutputs(options: DocumentOptions): string[] {
  return pathsOf(options).filter((path) => formatOf(path) === "json");
}

/** The output that has the journal beside it, and that a view names in the commands that it suggests. */
export function jsonOutput(options: DocumentOptions): string | undefined {
  return jsonOutputs(options)[0];
}

/** Fails before the work starts if an output cannot be written, or would replace one of the paths among `inputs`. */
export async function checkOutputs(options: DocumentOptions, inputs: readonly unknown[], also: readonly string[] = []) {
  if (pathsOf(options).some((path) => formatOf(path) === "html")) pageAssets();
  await checkWritable(
    [...pathsOf(options), ...also],
    inputs.filter((input) => typeof input === "string"),
  );
}

/** Writes every output, JSON first because the others can be made from it again. `source` is where it was read from. */
export async function save<D extends Document>(document: D, options: DocumentOptions, source?: string): Promise<D> {
  const json = jsonOutput(options);
  const paths = pathsOf(options).sort((a, b) => Number(b === json) - Number(a === json));
  if (options.signal?.aborted) throw new DecGuardError("interrupted", "interrupted");
  try {
    for (const path of paths)
      await writeWhole(path, await renderPieces(document, formatOf(path), { path: json ?? source }));
  } catch (cause) {
    throw new NotSavedError(document, cause);
  }
  return document;
}

/**
 * A stored document as an input that no output may replace, unless the output would be JSON too: `report X -o X` and a
 * rolling `--baseline X -o X` are meant, since the document is read whole before anything is written.
 */
export function unlessRewritten(document: unknown): unknown {
  return typeof document === "string" && formatOf(document) === "json" ? undefined : document;
}

/** Copies a stored document aside if an output is about to replace it with one that may hold less. */
export async function keepIfReplaced(document: unknown, options: DocumentOptions): Promise<void> {
  if (typeof document !== "string" || !pathsOf(options).some((path) => resolve(path) === resolve(document))) return;
  await copyFile(document, `${document}.old`);
  options.onNotice?.(`${document} is replaced; what it held is in ${document}.old`);
}
