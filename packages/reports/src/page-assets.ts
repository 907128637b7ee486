import { readFile } from "node:fs/promises";

/** What `tools/build/page.js` made. This file sits directly in `src/`, so the path also holds from any `dist/`. */
export function readPageAsset(name: "page.js" | "page.css"): Promise<string> {
  return readFile(new URL(`../dist/${name}`, import.meta.url), "utf8");
}
