import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, format, isAbsolute, join, relative, resolve, sep } from "node:path";

/**
 * A path from a contract as the user would type it: absolute only if it, or the contract's path, was. `..` leads out
 * of the folder that a link points at, so a contract names the same files however it was reached. Only if nothing is
 * there does it lead to the folder that holds the link.
 */
export function pathFrom(baseDir: string, path: string): string {
  if (isAbsolute(path)) return path;
  const joined = join(baseDir, path);
  // Unlike `join`, this does not cancel `..` against the folder before it.
  const whole = format({ dir: baseDir, base: path });
  if (!whole.includes("..") || !existsSync(whole)) return joined;
  const folder = realFolder(dirname(whole));
  if (folder === realFolder(dirname(joined))) return joined;
  const file = join(folder, basename(whole));
  return isAbsolute(baseDir) ? file : relative(".", file);
}

/**
 * How a contract in `baseDir` would write a `path` that starts from `folder`, which is itself written from there. It has
 * forward slashes and keeps the names of links, so that the contract has one hash on every system.
 */
export function rebased(baseDir: string, folder: string, path: string): string {
  if (isAbsolute(path)) return path;
  const toFolder = isAbsolute(folder) ? relative(realFolder(baseDir), realFolder(folder)) : folder;
  if (toFolder === "" || toFolder === ".") return path;
  const whole = format({ dir: toFolder, base: path });
  const short = join(toFolder, path);
  return (pathFrom(baseDir, short) === pathFrom(baseDir, whole) ? short : whole).replaceAll(sep, "/");
}

function realFolder(folder: string): string {
  // Node's own `realpathSync` cancels `..` first.
  return existsSync(folder) ? realpathSync.native(folder) : resolve(folder);
}
