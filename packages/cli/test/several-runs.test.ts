import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";
import { decide, decisionServer, loopbackServer } from "../../../test/support/loopback-server.js";
import { contract, leaning, TEAMS } from "../../../test/support/models.js";
import { cli } from "./support.js";

const always = (label) => ({ provider: "mock", default: leaning(label) });

function project(backends = {}) {
  return folder({
    "base.yaml": contract({
      backends: { good: always("billing"), bad: always("shipping"), ...backends },
      dataset: "cases.csv",
      requirements: { min_accuracy: 0.9 },
    }),
    "other.yaml": { extends: "base.yaml", decision: { name: "other", options: TEAMS } },
    "broken.yaml": { extends: "base.yaml", dataset: "gone.csv" },
    "cases.csv": "input,expected\nbilling,billing\n",
    "more.csv": "input,expected\nshipping,shipping\n",
  });
}

test("each contract runs with each backend, into a file of its own or one for all, and the exit code is the worst", async () => {
  const at = project();
  const outputs = ["-o", at("{name}-{backend}.json"), "-o", at("all.xml"), "-o", at("all.md")];
  const run = await cli(["test", at("base.yaml"), at("other.yaml"), "-b", "bad", "-b", "good", ...outputs]);
  expect(run.code).toBe(1);
  const statusOf = (name) => JSON.parse(readFileSync(at(`${name}.json`), "utf8")).status;
  expect(["team-bad", "team-good", "other-bad", "other-good"].map(statusOf)).toEqual(["fail", "pass", "fail", "pass"]);
  expect(readFileSync(at("all.xml"), "utf8").match(/<testsuite /g)).toHaveLength(4);
  expect(readFileSync(at("all.md"), "utf8").match(/^## .*(PASS|FAIL)/gm)).toHaveLength(4);
});

test("no model is asked until every run has been found sound", async () => {
  const { url, requests } = await decisionServer();
  const at = project({ paid: { provider: "http", url } });
  const run = await cli(["test", at("base.yaml"), at("broken.yaml"), "-b", "paid"]);
  expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining("gone.csv") });
  expect(requests).toEqual([]);
});

test("a run that cannot be evaluated leaves the others their reports", async () => {
  const { url, close } = await decisionServer();
  await close();
  const at = project({ down: { provider: "http", url, max_retries: 0 } });
  const outputs = ["-o", at("{backend}.json"), "-o", at("all.xml")];
  expect((await cli(["test", at("base.yaml"), "-b", "down", "-b", "good", ...outputs])).code).toBe(2);
  expect(existsSync(at("good.json"))).toBe(true);
  expect(readFileSync(at("all.xml"), "utf8")).toMatch(/<testsuites [^>]*errors="1"/);
});

test("two runs may not write one report", async () => {
  const at = project();
  const run = await cli(["test", at("base.yaml"), "-b", "bad", "-b", "good", "-o", at("r.json")]);
  expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining("{backend}") });
  expect(existsSync(at("r.json"))).toBe(false);
});

test("validate and --dry-run go through every contract", async () => {
  const at = project();
  const checked = await cli(["validate", at("broken.yaml"), at("other.yaml")]);
  expect(checked).toMatchObject({ code: 2, stdout: expect.stringContaining("other") });
  const counted = await cli(["test", at("base.yaml"), at("other.yaml"), "-b", "good", "--dry-run"]);
  expect(counted.stdout.match(/none was made/g)).toHaveLength(2);
});

test("a second value for a flag that names evidence never replaces the first", async () => {
  const at = project();
  const lines = [
    ["check", at("base.yaml"), "-d", at("log.csv"), "--outcomes", "a.csv", "--outcomes", "b.csv"],
    ["report", "r.json", "-c", at("base.yaml"), "-c", at("other.yaml")],
  ];
  for (const line of lines)
    expect(await cli(line)).toMatchObject({ code: 2, stderr: expect.stringContaining("takes one value") });
});

test("after an interrupt the shared file has the runs that ended, and resuming pays for none of them again", async () => {
  const interrupt = new AbortController();
  const first = await decisionServer();
  const second = await loopbackServer(({ body, index }) => (index === 0 ? interrupt.abort() : decide(body)));
  const at = project({ first: { provider: "http", url: first.url }, second: { provider: "http", url: second.url } });
  const outputs = ["-o", at("{backend}.json"), "-o", at("{backend}.md"), "-o", at("all.xml")];
  const line = ["test", at("base.yaml"), "-b", "first", "-b", "second", "--no-healthcheck", ...outputs];

  expect((await cli(line, { signal: interrupt.signal })).code).toBe(2);
  expect(readFileSync(at("all.xml"), "utf8")).toMatch(/<testsuites [^>]*tests="3" failures="0" errors="1"/);
  expect(readFileSync(at("second.md"), "utf8")).toContain("interrupted");

  expect((await cli([...line, "--resume"])).code).toBe(0);
  expect(first.requests).toHaveLength(1);
  expect(existsSync(at("first.json.journal"))).toBe(false);
});

test("no output replaces a file that an audit's configuration extends", async () => {
  const at = folder({
    "c.yaml": "extends: base.yaml",
    "base.yaml": "audit: {target: y, prediction: p}",
    "t.csv": "y,p\n1,1\n0,0\n",
  });
  expect((await cli(["audit", at("t.csv"), "--config", at("c.yaml"), "-o", at("base.yaml")])).code).toBe(2);
  expect(readFileSync(at("base.yaml"), "utf8")).toMatch(/^audit:/);
});
