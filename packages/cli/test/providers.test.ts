// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the variables that a contract does not fill in
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { decguard } from "../../../test/support/decguard.js";
import { folder } from "../../../test/support/folder.js";
import { loopbackServer, refuse } from "../../../test/support/loopback-server.js";
import { openAiServer } from "../../../test/support/openai-server.js";

/** A folder with a contract for this `openai` backend, and a function that runs a command there. */
function project(backend, sections = {}) {
  const at = folder({
    "decguard.yaml": JSON.stringify({
      schema_version: "0.1",
      decision: { name: "mail", type: "choice", options: ["spam", "ham"], description: "Which one?" },
      dataset: "cases.csv",
      backend: { provider: "openai", ...backend },
      requirements: { min_accuracy: 1 },
      ...sections,
    }),
    "cases.csv": "input,expected\ncut,spam\nsure,spam\nunsure,spam\n",
  });
  const run = (line, env = {}) => decguard(line.split(" "), { cwd: at("."), env });
  return { run, report: () => JSON.parse(readFileSync(at("r.json"), "utf8")) };
}

test("every view says how many answers had labels missing for want of candidates", async () => {
  const tokens = { cut: { A: 1 }, sure: { A: 0.9, The: 0.1 }, unsure: { A: 0.6, B: 0.4 } };
  const { url } = await openAiServer(({ messages }) =>
    Object.entries(tokens[messages[1].content]).map(([token, p]) => ({ token, logprob: Math.log(p) })),
  );
  const { run } = project({ url: `${url}/v1`, model: "m" });
  expect((await run("test --fail-on-warn -o r.json")).code).toBe(1);
  for (const format of ["text", "markdown", "html", "junit"]) {
    expect((await run(`report r.json --format ${format}`)).stdout).toContain("1 of 3 answers had labels missing");
  }
});

test("the paraphraser says what its server said, without the key", async () => {
  const key = "sk-proj-4fT9qLm2Zx81";
  const error = { message: `no access for ${key.slice(0, 10)}***` };
  const rewriter = await loopbackServer((_, response) => refuse(response, 400, {}, JSON.stringify({ error })));
  const source = { provider: "openai", model: "m", url: rewriter.url, api_key_env: "TEST_KEY" };
  const { url } = await openAiServer();
  const { run } = project(
    { url: `${url}/v1`, model: "m" },
    { properties: { paraphrase: { source, max_flip_rate: 0 } } },
  );
  const { stdout, stderr } = await run("fuzz --format json", { TEST_KEY: key });
  expect(stdout + stderr).toContain("no access for [redacted]");
});

describe("a model from the environment", () => {
  test("${MODEL} is sent as it stands, and pointed out", async () => {
    const { url, requests } = await openAiServer();
    const { run } = project({ url: `${url}/v1`, model: "${MODEL}", extra_body: { user: "$USER", stop: "$5" } });
    for (const command of ["validate", "test"]) {
      const { code, stderr } = await run(command, { MODEL: "big" });
      expect(code).toBe(0);
      expect(stderr.split("\n").filter((line) => line.includes("as it stands"))).toEqual([
        expect.stringMatching(/backend\.model .*use model_env: MODEL$/),
        expect.stringMatching(/backend\.extra_body\.user .*variable USER.*stands$/),
      ]);
    }
    expect(requests[0].body.model).toBe("${MODEL}");
  });

  test("model_env is needed only for a call, is the report's model, and warns when it names another", async () => {
    const { url, requests } = await openAiServer();
    const { run, report } = project({ url: `${url}/v1`, model_env: "TEST_MODEL" });
    expect((await run("validate")).code).toBe(0);
    expect(await run("test")).toMatchObject({ code: 2, stderr: expect.stringContaining("TEST_MODEL is not set") });
    expect((await run("test -o r.json", { TEST_MODEL: "big" })).code).toBe(0);
    expect(requests.map(({ body }) => body.model)).toEqual(["big", "big", "big"]);
    expect(report().backend.model).toBe("big");
    const judge = (env) => run("report r.json --contract decguard.yaml --fail-on-warn", env);
    expect((await judge({})).code).toBe(0);
    expect((await judge({ TEST_MODEL: "big" })).code).toBe(0);
    expect(await judge({ TEST_MODEL: "small" })).toMatchObject({ code: 1, stdout: expect.stringContaining('"small"') });
  });
});
