import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { transformSync } from "esbuild";
import { expect } from "vitest";
import { parse } from "yaml";

export const blocksIn = (markdown) =>
  [...markdown.matchAll(/^```(\w+)(?: title="(.*?)")?\n(.*?)^```$/gms)].map(([, language, title, text]) => ({
    language,
    title,
    text,
  }));

/**
 * Follows a page in the folder `cwd`, as a reader would. A block with a title is a file, YAML replaces those sections of
 * the contract, and a command must exit with 0 unless its comment says "exits N". Returns what the commands printed.
 */
export function followPage(markdown, { cwd, env }) {
  let printed = "";
  function run(line) {
    const { status, stdout, stderr } = spawnSync("sh", ["-c", line], { cwd, env, encoding: "utf8" });
    expect(status, `${line}\n${stdout}${stderr}`).toBe(Number(/# exits (\d)/.exec(line)?.[1] ?? 0));
    printed += stdout;
  }
  function write(path, text) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }

  const isStep = ({ language, title, text }) => title || (language !== "text" && !text.startsWith("- uses:"));
  const blocks = blocksIn(markdown).filter(isStep);
  expect(blocks.length).toBeGreaterThan(1);
  for (const { language, title, text } of blocks) {
    if (title) write(title, text);
    else if (language === "yaml") {
      const contract = parse(readFileSync(join(cwd, "decguard.yaml"), "utf8"));
      write("decguard.yaml", JSON.stringify({ ...contract, ...parse(text) }));
    } else if (language === "sh") text.trimEnd().split("\n").forEach(run);
    else {
      write("snippet.mjs", language === "ts" ? transformSync(text, { loader: "ts" }).code : text);
      run(`"${process.execPath}" snippet.mjs`);
    }
  }
  return printed;
}
