import { hash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { sha256 } from "../support/hash.js";

/** The hash of a dataset, from those of its files in order. */
export function hashOfFiles(hashes: readonly string[]): string {
  const [first, ...others] = hashes;
  return first !== undefined && others.length === 0 ? first : `sha256:${sha256(hashes.join("\n"))}`;
}

/** The same, of files that are read now. Undefined if one is not on this machine or is a pipe, which can be read only once. */
export function contentHash(files: readonly string[]): string | undefined {
  try {
    if (files.length === 0 || !files.every((file) => statSync(file).isFile())) return undefined;
    return hashOfFiles(files.map((file) => `sha256:${hash("sha256", readFileSync(file))}`));
  } catch {
    // Whatever needs the file says why it cannot be read.
    return undefined;
  }
}
