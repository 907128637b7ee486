import { expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";
import { contract, leaning } from "../../../test/support/models.js";
import { cli } from "./support.js";

const always = (label) => ({ provider: "mock", default: leaning(label) });

function project() {
  return folder({
    "decguard.yaml": contract({
      backend: always("billing"),
      backends: { bad: always("shipping") },
      dataset: "cases.csv",
      requirements: { min_accuracy: 0.5 },
    }),
    "cases.csv": `input,expected\n${"a charge,billing\n".repeat(1000)}`,
  });
}

test("--until-sure stops, takes --seed, and gives a report from which nothing is certified", async () => {
  const at = project();
  const run = await cli(["test", at("decguard.yaml"), "--until-sure", "--seed", "3", "-o", at("r.json")]);
  expect(run).toMatchObject({ code: 0, stderr: "" });
  expect(run.stdout).toMatch(/^PASS {2}team, 50 of 1,000 cases: .*\(seed 3\)/s);
  const certified = await cli(["threshold", at("r.json"), "--max-error", "0.5"]);
  expect(certified).toMatchObject({ code: 2, stderr: expect.stringContaining("test again without --until-sure") });
});

test("each of several runs stops on its own, and says so in their shared view", async () => {
  const backends = ["-b", "default", "-b", "bad"];
  const { code, stdout } = await cli([
    "test",
    project()("decguard.yaml"),
    "--until-sure",
    ...backends,
    "-f",
    "markdown",
  ]);
  expect(code).toBe(1);
  expect(stdout.match(/^## .*/gm)).toEqual([
    "## ✅ PASS: team with default, 50 of 1,000 cases",
    "## ❌ FAIL: team with bad, 50 of 1,000 cases",
  ]);
});

test("a dry run gives an upper bound", async () => {
  const { stdout } = await cli(["test", project()("decguard.yaml"), "--until-sure", "--dry-run"]);
  expect(stdout).toMatch(/^up to 1000 model calls/);
});

test.each([
  [["test", "--all"], "--until-sure cannot be used with --all"],
  [["test", "--shard", "1/2"], "--until-sure cannot be used with --shard"],
  [["fuzz"], "--until-sure"],
])("%j refuses it", async (command, message) => {
  const { code, stderr } = await cli([...command, "--until-sure", project()("decguard.yaml")]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});
