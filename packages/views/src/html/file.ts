import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { headingOf } from "../outline/outline.js";
import { pageAssets } from "../page-assets.js";
import type { Shown } from "../view.js";
import { bodyMarkup } from "./markup/body.js";
import { markup } from "./markup/markup.js";
import { pageOf } from "./page-of.js";

const sourceHash = (source: string) => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

/** One file that may load nothing, and run nothing but its own script. */
export async function htmlOf(shown: Shown): Promise<string> {
  const assets = pageAssets();
  const [script, style] = await Promise.all([readFile(assets.script, "utf8"), readFile(assets.style, "utf8")]);
  const page = pageOf(shown);
  const policy = [
    "default-src 'none'",
    `script-src ${sourceHash(script)}`,
    `style-src ${sourceHash(style)}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
${markup`<title>${page.status.toUpperCase()}: ${headingOf(page)} · DecGuard</title>`.html}
<style>${style}</style>
</head>
<body>
${bodyMarkup(page).html}
<script>${script}</script>
</body>
</html>
`;
}
