// Installs DecGuard with each package manager, in each way that docs/install.md gives for it. It fetches the managers from
// the registry, and npm 12 needs Node 24, so this file runs only under `npm run test:managers`.
import { cpSync, readFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { pack, packSingle } from "../tools/build/workspace.js";
import { jsonLines } from "./support/folder.js";
import { gitUrl, INSTALL_MS, PLUGIN, PROJECT, scratchFolder, shell, USER_ENV, write } from "./support/installing.js";

const NPM = { add: "npm install --save-dev", exec: "npx --no --" };
const PNPM = {
  add: "pnpm add --save-dev",
  exec: "pnpm exec",
  redirect: (overrides) => ({ "pnpm-workspace.yaml": stringify({ overrides }) }),
};
const YARN = {
  release: "@yarnpkg/cli-dist@4",
  add: "yarn add --dev",
  exec: "yarn",
  redirect: (resolutions) => ({ "package.json": { ...PROJECT["package.json"], resolutions } }),
};
const MANAGERS = [
  { name: "npm 10", release: "npm@10", ...NPM, installsGit: true },
  { name: "npm 12", release: "npm@12", ...NPM, installsGit: true },
  { name: "pnpm 10", release: "pnpm@10", ...PNPM },
  { name: "pnpm 12", release: "pnpm@12", ...PNPM },
  { name: "Yarn with node_modules", ...YARN, settings: { YARN_NODE_LINKER: "node-modules" } },
  { name: "Yarn with Plug'n'Play", ...YARN, settings: { YARN_NODE_LINKER: "pnp" } },
];

describe.runIf(import.meta.env.MODE === "managers")("installed with", { timeout: INSTALL_MS }, () => {
  const scratch = scratchFolder();
  const vendor = scratch("vendor");
  let [single, ten, git] = [];

  beforeAll(() => {
    ten = pack("packages", vendor).map((path) => basename(path));
    single = basename(packSingle(join(vendor, "single")));
    shell(write(scratch("plugin"), PLUGIN), `npm pack --pack-destination "${vendor}"`);
    git = gitUrl(scratch("decguard.git"));
  }, INSTALL_MS);

  describe.each(MANAGERS)("$name", ({ name, release, add, exec, redirect, settings, installsGit }) => {
    const home = (folder) => scratch(join(name.replace(/\W/g, "-"), folder));
    const PATH = home("manager/node_modules/.bin") + delimiter + USER_ENV.PATH;
    // Where CI is set, Yarn would refuse to write a lockfile.
    const env = { ...USER_ENV, PATH, YARN_ENABLE_IMMUTABLE_INSTALLS: "false", ...settings };

    beforeAll(() => void shell(write(home("manager"), { "package.json": {} }), `npm install ${release}`), INSTALL_MS);

    /** Installs `specs` and a plugin in a new project, and uses all that depends on how packages are laid out. */
    function installAndUse(folder, specs, scope, files = {}) {
      const project = write(home(folder), { ...PROJECT, ...files });
      const run = (line) => shell(project, line, env);
      const read = (file) => readFileSync(join(project, file), "utf8");
      cpSync(vendor, join(project, "vendor"), { recursive: true });
      run(`${add} ${specs} ./vendor/acme-keyword-1.0.0.tgz`);

      run(`${exec} decguard test keyword.yaml --all --cache cache -o report.json -o report.html || [ $? = 1 ]`);
      const failed = JSON.parse(read("report.json")).properties.pairs.filter((pair) => pair.failed);
      expect(failed).toMatchObject([{ reduced: { input: "REFUND" } }]);
      expect(read("report.html")).toMatch(/^<!doctype html>.*REFUND.*<\/html>\s*$/is);
      expect(run(`${exec} decguard test keyword.yaml --cache cache`)).toMatch(/^PASS/);
      expect(run(`${exec} decguard test threads.yaml`)).toMatch(/^PASS/);

      const record = { probabilities: { billing: 0.75, shipping: 0.25 }, selected: "billing", outcome: "billing" };
      write(project, {
        "log.jsonl": jsonLines([record]).repeat(500_000),
        "model.ts": `import { createPolicy } from "${scope}/policy";
          import { runTest } from "${scope}/sdk";
          export default (): object => ({ billing: Number(Boolean(createPolicy && runTest)), shipping: 0 });`,
      });
      expect(run(`${exec} decguard check -d log.jsonl --workers 2`)).toMatch(/^PASS/);
      expect(run(`${exec} decguard test --module model.ts`)).toMatch(/^PASS/);
    }

    test("from the single tarball", () => installAndUse("single", `./vendor/single/${single}`, "decguard"));

    test("from a tarball for each package", () => {
      const paths = ten.map((file) => [`@decguard/${file.split("-")[1]}`, `file:./vendor/${file}`]);
      installAndUse("ten", "./vendor/decguard-*.tgz", "@decguard", redirect?.(Object.fromEntries(paths)));
    });

    test.runIf(installsGit)("from a git URL", () => {
      installAndUse("git", git, "decguard", { ".npmrc": "allow-git=root\n" });
    });
  });
});
