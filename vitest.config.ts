import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const packages = fileURLToPath(new URL("packages", import.meta.url));

export default defineConfig({
  // Packages resolve to their sources, so that coverage counts them. Child processes and workers run `dist/`.
  resolve: {
    alias: [
      { find: /^@decguard\/([a-z]+)$/, replacement: `${packages}/$1/src/index.ts` },
      { find: /^@decguard\/([a-z]+)\/internal$/, replacement: `${packages}/$1/src/internal.ts` },
      { find: /^@decguard\/([a-z]+)\/internal\/([a-z-]+)$/, replacement: `${packages}/$1/src/$2.ts` },
    ],
  },
  test: {
    include: ["{packages,plugins-example}/*/test/**/*.test.ts", "test/**/*.test.ts"],
    // A guard against hangs on a busy machine. No test measures time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    server: { deps: { inline: ["clipanion"] } },
    coverage: { include: ["packages/*/src/**"], reporter: ["text-summary", "html"], thresholds: { lines: 90 } },
  },
});
