import { chmodSync, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { CallableBackend, runTest, runThreshold, validateContract } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { COMMANDS } from "../packages/cli/src/commands/index.js";
import { main } from "../packages/cli/src/main.js";
import { BIN } from "./support/decguard.js";
import { folder } from "./support/folder.js";
import { blocksIn, followPage } from "./support/follow-page.js";

const markdownIn = (dir) => readdirSync(dir).flatMap((name) => (name.endsWith(".md") ? join(dir, name) : []));
const subfolders = (dir) =>
  readdirSync(dir, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? join(dir, entry.name) : []));
const PAGES = [".", "docs", "examples", ...["packages", "plugins-example", "examples"].flatMap(subfolders)].flatMap(
  markdownIn,
);

const read = (path) => readFileSync(path, "utf8");
const blocksOf = (page) => blocksIn(read(page));

async function helpOf(...argv) {
  const pieces = [];
  await main([...argv, "--help"], {
    out: async (text) => void pieces.push(text),
    err() {},
    signal: new AbortController().signal,
  });
  return pieces.join("");
}

/** A new project in which `decguard` is a command, and its packages can be imported. */
function project() {
  const at = folder({ "bin/decguard": `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n` });
  chmodSync(at("bin/decguard"), 0o755);
  mkdirSync(at("node_modules"));
  symlinkSync(resolve("packages"), at("node_modules/@decguard"));
  return { at, cwd: at(), env: { ...process.env, PATH: at("bin") + delimiter + process.env.PATH } };
}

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
    "pull-requests",
  ];
  test.each(pages)("%s", (name) => {
    const start = name === "quickstart" ? "" : "```sh\ndecguard init\n```\n";
    followPage(start + read(`docs/${name}.md`), project());
  });

  test("tutorial, which also prints what it says it does", { timeout: 600_000 }, () => {
    const { at, ...place } = project();
    for (const name of readdirSync("examples/tutorial")) {
      if (name !== "node_modules") copyFileSync(join("examples/tutorial", name), at(name));
    }
    for (const name of ["@energetic-ai", "csv-parse"]) {
      symlinkSync(resolve("examples/tutorial/node_modules", name), at(`node_modules/${name}`));
    }
    const words = (text) => text.trim().replace(/ +/g, " ");
    const printed = followPage(read("docs/tutorial.md"), place).split("\n").map(words);
    const quoted = blocksOf("docs/tutorial.md").filter(
      ({ language, text }) => language === "text" || /^(calibration|policy):/.test(text),
    );
    for (const line of quoted.flatMap(({ text }) => text.trimEnd().split("\n"))) expect(printed).toContain(words(line));
  });
});

test("every page of the manual is in its index", () => {
  const index = read("docs/README.md");
  expect(readdirSync("docs").filter((name) => /(?<!README)\.md$/.test(name) && !index.includes(`(${name})`))).toEqual(
    [],
  );
});

test("the files that the architecture page names exist", () => {
  const named = read("docs/architecture.md").match(/(?<=`)[\w-]+\/(?:src|test|support|fixtures)\/[\w./-]*(?=`)/g);
  expect(named.filter((path) => !existsSync(path) && !existsSync(`packages/${path}`))).toEqual([]);
});

test.each([
  [0.1, 29],
  [0.05, 59],
  [0.02, 149],
  [0.01, 299],
])("an error of %d takes the %i cases that the guide says", async (error, cases) => {
  expect(read("docs/how-many-cases.md")).toMatch(new RegExp(`\\| ${error * 100}% .*\\| ${cases} `));
  async function certified(length) {
    const backend = new CallableBackend(({ input }) => ({ yes: 1 - input / 1000, no: input / 1000 }));
    const dataset = Array.from({ length }, (_, n) => ({ input: `${n}`, expected: "yes" }));
    const report = await runTest(
      { schema_version: "0.1", decision: { name: "d", type: "noul" } },
      { backend, dataset },
    );
    const goals = [{ maxError: error }, { minRecall: 1 - error }];
    return Promise.all(goals.map(async (goal) => (await runThreshold(report, goal)).threshold !== null));
  }
  expect([await certified(cases - 1), await certified(cases)]).toEqual([
    [false, false],
    [true, true],
  ]);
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
