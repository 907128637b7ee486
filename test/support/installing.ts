import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect } from "vitest";
import { ROOT } from "../../tools/build/workspace.js";

export const INSTALL_MS = 900_000;

/** A backend from a third party that imports nothing. Its planted bug: it does not know REFUND in capitals. */
export const PLUGIN = {
  "package.json": {
    name: "acme-keyword",
    version: "1.0.0",
    type: "module",
    decguard: { backends: { keyword: "./index.js#Keyword" } },
  },
  "index.js": `import { isMainThread } from "node:worker_threads";
    export class Keyword {
      static fromConfig = () => new Keyword();
      predict({ input }) {
        const billing = input.includes("refund") ? 0.9 : 0.1;
        return { probabilities: { billing, shipping: 1 - billing }, metadata: { isMainThread } };
      }
    }`,
};

export const CONTRACT = {
  schema_version: "0.1",
  decision: { name: "team", type: "choice", options: ["billing", "shipping"] },
  backend: { provider: "mock", rules: [{ contains: "refund", probabilities: { billing: 1, shipping: 0 } }] },
  dataset: "cases.csv",
  requirements: { min_accuracy: 0.5 },
  properties: { letter_case: { styles: ["upper"], max_flip_rate: 0 } },
  production: { requirements: { min_accuracy: 0.9 } },
  policy: { routes: [{ when: { confidence_gte: 0.8 }, action: "accept" }, { action: "abstain" }] },
};
export const PROJECT = {
  "package.json": { private: true, type: "module" },
  "decguard.yaml": CONTRACT,
  "keyword.yaml": { ...CONTRACT, backend: { provider: "keyword" } },
  "threads.yaml": { ...CONTRACT, backend: { provider: "keyword", workers: 2 } },
  "cases.csv": "id,input,expected\na,please send a refund for my order,billing\nb,where is my parcel,shipping\n",
};

/** A folder outside the checkout, which is removed after the suite. Returns a function from name to path. */
export function scratchFolder() {
  const root = join(tmpdir(), `decguard-${randomUUID()}`);
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  return (name) => join(root, name);
}

export function write(dir, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  return dir;
}

// `npm run` hands down its own settings, and a PATH into the checkout, which a user's shell does not have.
export const USER_ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_registry)|NODE_PATH$)/.test(name)),
  ),
  PATH: process.env.PATH.split(":")
    .filter((dir) => !dir.startsWith(ROOT))
    .join(":"),
};

/** Runs a line in a user's shell. It must succeed. Returns what it printed. */
export function shell(cwd, line, env = USER_ENV) {
  const { status, stdout, stderr } = spawnSync("sh", ["-c", line], { cwd, env, encoding: "utf8" });
  expect(status, `${line}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

/** Makes a repository of the working tree as it stands, so that changes are tested before they are committed. */
export function gitUrl(repository) {
  const git = `git --git-dir "${repository}" --work-tree . -c user.name=test -c user.email=test@example.com`;
  shell(ROOT, `git init --bare "${repository}" && ${git} add --all && ${git} commit --no-gpg-sign -qnm Snapshot`);
  return `git+${pathToFileURL(repository)}`;
}
