import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { validateContract } from "@decguard/sdk";
import { transformSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { COMMANDS } from "../packages/cli/src/commands/index.js";
import { main } from "../packages/cli/src/main.js";
import { BIN } from "./support/decguard.js";
import { folder } from "./support/folder.js";

const markdownIn = (dir) => readdirSync(dir).flatMap((name) => (name.endsWith(".md") ? join(dir, name) : []));
const subfolders = (dir) =>
  readdirSync(dir, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? join(dir, entry.name) : []));
const PAGES = [".", "docs", "examples", ...["packages", "plugins-example", "examples"].flatMap(subfolders)].flatMap(
  markdownIn,
);

const read = (path) => readFileSync(path, "utf8");
const blocksOf = (page) =>
  [...read(page).matchAll(/^```(\w+)(?: title="(.*?)")?\n(.*?)^```$/gms)].map(([, language, title, text]) => ({
    language,
    title,
    text,
  }));

async function helpOf(...argv) {
  const pieces = [];
  await main([...argv, "--help"], {
    out: async (text) => void pieces.push(text),
    err() {},
    signal: new AbortController().signal,
  });
  return pieces.join("");
}

/**
 * Follows a page in a new project, as a reader would. A block with a title is a file, YAML replaces those sections of the
 * contract, and a command must exit with 0 unless its comment says "exits N".
 */
describe.skipIf(process.platform === "win32")("the manual's commands and snippets run", () => {
  const pages = [
    "quickstart",
    "metrics",
    "diff",
    "compare",
    "policy",
    "calibration",
    "threshold",
    "scores",
    "partial-answers",
    "reports",
    "sdk",
    "plugins",
    "own-code",
  ];
  test.each(pages)("%s", (name) => {
    const at = folder({ "bin/decguard": `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n` });
    chmodSync(at("bin/decguard"), 0o755);
    mkdirSync(at("node_modules"));
    symlinkSync(resolve("packages"), at("node_modules/@decguard"));
    const env = { ...process.env, PATH: at("bin") + delimiter + process.env.PATH };
    function run(line) {
      const { status, stdout, stderr } = spawnSync("sh", ["-c", line], { cwd: at(), env, encoding: "utf8" });
      expect(status, `${line}\n${stdout}${stderr}`).toBe(Number(/# exits (\d)/.exec(line)?.[1] ?? 0));
    }
    function write(path, text) {
      mkdirSync(dirname(at(path)), { recursive: true });
      writeFileSync(at(path), text);
    }

    if (name !== "quickstart") run("decguard init");
    const blocks = blocksOf(`docs/${name}.md`).filter(({ language, title }) => title || language !== "text");
    expect(blocks.length).toBeGreaterThan(1);
    for (const { language, title, text } of blocks) {
      if (title) write(title, text);
      else if (language === "yaml")
        write("decguard.yaml", JSON.stringify({ ...parse(read(at("decguard.yaml"))), ...parse(text) }));
      else if (language === "sh") text.trimEnd().split("\n").forEach(run);
      else {
        write("snippet.mjs", language === "ts" ? transformSync(text, { loader: "ts" }).code : text);
        run(`"${process.execPath}" snippet.mjs`);
      }
    }
  });
});

describe.each(PAGES)("%s", (page) => {
  test("its links lead somewhere, and its commands, flags and contract keys exist", async () => {
    const prose = read(page).replace(/^```.*?^```$/gms, "");
    for (const [, target, anchor] of prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const path = target ? join(dirname(page), target) : page;
      expect(existsSync(path), path).toBe(true);
      if (!anchor) continue;
      const anchors = read(path)
        .match(/(?<=^#+ ).*/gm)
        .map((title) =>
          title
            .toLowerCase()
            .replace(/[^\w -]/g, "")
            .replaceAll(" ", "-"),
        );
      expect(anchors, path).toContain(anchor);
    }

    const code = [
      ...blocksOf(page).flatMap(({ language, text }) => (language === "sh" ? text.replaceAll("\\\n", " ") : [])),
      ...(prose.match(/`decguard [^`]*`/g) ?? []),
    ];
    for (const [, command, rest] of code.join("\n").matchAll(/(?<![\w/.-])decguard ([a-z]+)([^|#`\n]*)/g)) {
      const help = await helpOf(command);
      expect(help, command).toContain(`decguard ${command}`);
      for (const flag of rest.match(/(?<= )--?[a-z][a-z-]*/g) ?? [])
        expect(help, `${command} ${flag}`).toMatch(new RegExp(`${flag}[ ,\\n]`));
    }

    for (const { text } of blocksOf(page).filter(
      ({ language, text }) => language === "yaml" && !/^(- |on:|jobs:|intended_use:)/m.test(text),
    )) {
      const contract = { schema_version: "0.1", decision: { name: "any", type: "noul" }, ...parse(text) };
      const problems = await validateContract(contract).then(() => "", String);
      expect(problems, text).not.toMatch(/unknown field|expected .*, got|must be/);
    }
  });
});

test("the command line reference is the commands' own help", async () => {
  const page = read("docs/cli.md");
  const sections = [];
  for (const name of COMMANDS.map(({ paths }) => paths[0][0])) {
    const [summary, ...parts] = (await helpOf(name)).split("\n\n");
    sections.push(`## ${name}\n\n${summary}\n\n\`\`\`text\n${parts.slice(0, -1).join("\n\n")}\n\`\`\`\n`);
  }
  await expect(page.slice(0, page.indexOf("## init")) + sections.join("\n")).toMatchFileSnapshot("../docs/cli.md");
});
