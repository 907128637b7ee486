import { expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";
import { cli, json } from "./support.js";

function project(reply) {
  const rows = Array.from({ length: 30 }, (_, n) => `${n},${n * 2.5 + 0.25},${n % 2}`);
  const at = folder({
    "t.csv": ["age,cost,claim", ...rows].join("\n"),
    "c.json": { audit: { only: ["monotonicity"], checks: { monotonicity: { features: { age: "increasing" } } } } },
    "m.ts": "export default ({ input }: { input: { age: number } }) => -input.age;",
    "m.mjs": `import { createInterface } from "node:readline";
      for await (const line of createInterface(process.stdin)) {
        const { case_id, input } = JSON.parse(line);
        console.log(JSON.stringify({ case_id, ...${reply} }));
      }`,
  });
  const command = `"${process.execPath}" "${at("m.mjs")}" --api-key hunter2hunter2`;
  return { at, command, audit: ["audit", at("t.csv"), "--config", at("c.json")] };
}

test.each([
  ["cost", "{ value: input.age * 2 }"],
  ["claim", "{ probabilities: input.age / 30 }"],
])("a command is asked for %s, counted, and recorded without its secret", async (target, reply) => {
  const { audit, command } = project(reply);
  const argv = [...audit, "--target", target, "--command", command, "--workers", "2", "--seed", "3"];
  const report = await json(argv);
  expect(report).toMatchObject({ status: "pass", model: { seed: 3, backend: { provider: "command" } } });
  expect(JSON.stringify(report)).not.toContain("hunter2");
  expect((await cli([...argv, "--dry-run"])).stdout).toMatch(`${report.model.calls} model calls; none was made`);
  expect(await cli([...argv, "--max-calls", "31"])).toMatchObject({ code: 2, stdout: "" });
});

test("a module's numbers cross from worker threads", async () => {
  const { at, audit } = project("{}");
  const { code, stdout } = await cli([...audit, "--target", "cost", "--module", at("m.ts"), "--workers", "2"]);
  expect(code).toBe(1);
  expect(stdout).toContain("As age rises, the prediction falls in 30 rows");
});

test("a classifier that is taken for a regression is told so", async () => {
  const { audit, command } = project("{ probabilities: 0.5 }");
  const { code, stderr } = await cli([...audit, "--target", "cost", "--command", command]);
  expect(code).toBe(2);
  expect(stderr).toContain("the task was inferred to be regression");
  expect((await cli([...audit, "--target", "cost", "--command", "exit 3"])).stderr).not.toContain("inferred");
});
