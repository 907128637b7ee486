import { randomUUID } from "node:crypto";
import { existsSync, fsync } from "node:fs";
import { type FileHandle, mkdir, open, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { promisify } from "node:util";
import { DecGuardError } from "@decguard/contracts";
import { announceTransient, fileFault, optionName } from "@decguard/contracts/internal";
import { batched } from "./serialise.js";

/** Writes a file whole or not at all. */
export async function writeWhole(path: string, pieces: Iterable<string>): Promise<void> {
  await beside(path, async (file, temporary, target) => {
    for (const batch of batched(pieces)) await file.writeFile(batch);
    // The file handles of Yarn's Plug'n'Play have no `sync`.
    await promisify(fsync)(file.fd);
    await file.close();
    await rename(temporary, target);
  });
}

/** Fails now, before any paid call, if one of `paths` cannot be written or names one of the run's `inputs`. */
export async function checkWritable(paths: readonly string[], inputs: readonly string[]): Promise<void> {
  const identify = async (path: string) => {
    const found = await stat(path, { bigint: true }).catch(() => undefined);
    return found ? `${found.dev}:${found.ino}` : resolve(path);
  };
  const taken = new Map<string, string>();
  for (const input of inputs) taken.set(await identify(input), `it is the input ${input}`);
  for (const path of paths) {
    const identity = await identify(path);
    const clash = taken.get(identity);
    if (clash) throw new DecGuardError("usage", `will not write ${path}: ${clash}`);
    taken.set(identity, "it is named twice as an output");
    await beside(path, (file) => file.writeFile("\n"));
  }
}

/** Runs `use` on a new temporary file in the folder of `path`, and never leaves that file behind. */
async function beside(path: string, use: (file: FileHandle, temporary: string, target: string) => Promise<void>) {
  // A link is written through, not replaced.
  const target = await realpath(path).catch(() => path);
  const temporary = resolve(dirname(target), `.decguard-${randomUUID()}.tmp`);
  const takeBack = announceTransient(temporary);
  let file: FileHandle | undefined;
  try {
    const existing = await stat(target).catch((error) => (error.code === "ENOENT" ? undefined : Promise.reject(error)));
    if (existing?.isDirectory() || /[\\/]$/.test(path)) throw new Error("it is a folder");
    // Renaming over a device such as /dev/stdout would destroy it.
    if (existing && !existing.isFile())
      throw new Error(`it is not a regular file; use ${optionName("renderPieces", "--format")} for standard output`);
    await makeFolder(dirname(resolve(target)));
    file = await open(temporary, "wx", existing?.mode);
    await use(file, temporary, target);
  } catch (cause) {
    throw new DecGuardError("usage", `cannot write ${path}: ${fileFault(cause)}`, { cause });
  } finally {
    await file?.close();
    if (file) await rm(temporary, { force: true });
    takeBack();
  }
}

/** Node's recursive `mkdir` never returns where a folder exists and yet cannot hold another, as under /proc. */
async function makeFolder(path: string): Promise<void> {
  if (existsSync(path)) return;
  await makeFolder(dirname(path));
  await mkdir(path).catch((error) => error.code === "EEXIST" || Promise.reject(error));
}
