import { shippedFile } from "@decguard/contracts/internal";

// This file must lie directly in src/, since it finds dist/ from its own URL.

/** The files that `tools/build/page.js` made. It throws if DecGuard was bundled without them. */
export function pageAssets(): { script: URL; style: URL } {
  const find = (name: string) =>
    shippedFile(name, import.meta.url, "an HTML page", "write JSON and use decguard report");
  return { script: find("page.js"), style: find("page.css") };
}
