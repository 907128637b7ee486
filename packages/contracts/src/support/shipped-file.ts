import { existsSync } from "node:fs";
import { DecGuardError } from "../messages/errors.js";

/** The error for a feature that reads files of DecGuard's own, which a bundler leaves behind. */
export function bundledError(feature: string, otherwise: string): DecGuardError {
  const cause = `${feature} needs files that are not there when DecGuard is bundled into an application`;
  return new DecGuardError(
    "usage",
    `${cause}; keep DecGuard out of the bundle (esbuild's --external), or ${otherwise}`,
  );
}

/**
 * Finds a file in a package's `dist/` that is opened by its path, such as a worker's. `from` is the `import.meta.url` of
 * a file directly in that package's `src/` or `dist/`. A CommonJS bundle has no such URL.
 */
export function shippedFile(name: string, from: string | undefined, feature: string, otherwise: string): URL {
  const url = from && new URL(`../dist/${name}`, from);
  if (url && existsSync(url)) return url;
  throw bundledError(feature, otherwise);
}
