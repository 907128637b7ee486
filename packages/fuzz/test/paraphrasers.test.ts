import { once } from "node:events";
import { rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { checkParaphraser, paraphraserSchemas, reviewParaphraser } from "../src/internal.js";
import { keyVariable } from "../src/paraphrasers/openai.js";
import { flipsWhen, fuzz, STRICT, stored } from "./harness.js";

const model = flipsWhen((input) => JSON.stringify(input).includes("bill me"));
const run = (source, more = {}) =>
  fuzz({ model, inputs: ["charge me"], properties: { paraphrase: { ...STRICT, samples: 2, source } }, ...more });
const inputsOf = ({ pairs }) => pairs.map(({ input }) => input);

afterEach(() => vi.unstubAllEnvs());

test("identity asks again, also for an object with no text", async () => {
  const { calls, summary } = await run({ provider: "identity" }, { inputs: [{ n: 1 }] });
  expect(calls.map(({ input }) => input)).toEqual([{ n: 1 }, { n: 1 }]);
  expect(summary).toMatchObject({ evaluated: 2, violations: 0 });
});

describe("file", () => {
  const source = { provider: "file", path: "rewordings.jsonl" };

  test("finds a case by id, input or text, and is regenerated while the file is there", async () => {
    const rows = [
      { id: "t1", paraphrases: ["charge me", "bill me", "bill me", "debit me", "one too many"] },
      { input: { b: 1, text: "two" }, paraphrases: ["2"] },
      { input: "three", paraphrases: ["3"] },
    ];
    const at = folder({ [source.path]: jsonLines(rows) });
    const inputs = ["charge me", { text: "two", b: 1 }, { text: "three" }, "four"];
    const { block, count, replay } = await run(source, {
      inputs,
      baseDir: at(),
      fuzz: { text_field: "text", minimize: true },
    });
    expect(inputsOf(block)).toEqual(["bill me", "debit me", { text: "2", b: 1 }, { text: "3" }]);
    expect(block.skipped.map(({ case_id }) => case_id)).toEqual(["t4"]);
    expect(await count()).toMatchObject({ pairs: 4, paraphraser: 0, shrinking: 0 });
    expect(await replay()).toMatchObject([{ reproduced: true, regenerated: true }]);
    rmSync(at(source.path));
    expect(await replay()).toMatchObject([{ reproduced: true, regenerated: null }]);
  });

  test("names each bad row when the contract is loaded", async () => {
    const rows = [
      { id: 1, paraphrases: "text" },
      { paraphrases: [] },
      { id: 2, paraphrases: [] },
      { id: "2", paraphrases: [] },
      5,
    ];
    const at = folder({ [source.path]: jsonLines(rows), "table.csv": "id,paraphrases\n1,x\n" });
    await expect(run(source, { baseDir: at() })).rejects.toThrow(
      /source\.path.*:1: paraphrases must be a list.*:2: a row needs the id.*:4: an earlier row.*:5: a row must be/s,
    );
    await expect(run({ ...source, path: "table.csv" }, { baseDir: at() })).rejects.toThrow("must be JSON Lines");
    await expect(run({ ...source, path: "absent.jsonl" }, { baseDir: at() })).rejects.toThrow("no such file");
  });
});

describe("openai", () => {
  /** A chat endpoint on loopback. `reply` gives the content, or a status. */
  async function chat(reply) {
    const requests = [];
    const server = createServer(async (request, response) => {
      const seen = { path: request.url, key: request.headers.authorization, body: await json(request) };
      requests.push(seen);
      const content = reply(seen.body.messages[1].content, seen);
      if (typeof content === "number") response.writeHead(content).end();
      else response.end(JSON.stringify({ model: "wordy-2", choices: [{ message: { content } }] }));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    return {
      requests,
      source: { provider: "openai", model: "wordy", url: `http://127.0.0.1:${server.address().port}/v1` },
    };
  }

  test("sends the seed and records the model; counting and replaying cost no call", async () => {
    vi.stubEnv("OPENAI_API_KEY", "sk-for-openai-only");
    const { source, requests } = await chat(() => '```json\n["bill me", "debit me"]\n```');
    const { block, count, replay } = await run(source, { fuzz: { seed: 7 } });
    expect(block.pairs[0]).toMatchObject({ failed: true, steps: [{ text: "bill me", model: "wordy-2" }] });
    expect(block.config.paraphrase.source).toEqual({ provider: "openai", model: "wordy" });
    expect(await count()).toMatchObject({ pairs: 2, paraphraser: 1 });
    expect(await replay()).toMatchObject([{ reproduced: true, regenerated: null }]);
    expect(requests).toMatchObject([
      { path: "/v1/chat/completions", key: undefined, body: { model: "wordy", seed: 7, temperature: 0 } },
    ]);
  });

  test("adds the contract's instructions to its own", async () => {
    const { source, requests } = await chat(() => '["bill me"]');
    await run({ ...source, instructions: "Write as a pirate." });
    expect(requests[0].body.messages[0].content).toMatch(/Write as a pirate\. Reply with a JSON array/);
  });

  test("OpenAI's key is the default for its own URL only", () => {
    const { url } = paraphraserSchemas.get("openai").parse({ model: "m" });
    expect([url, `${url}/`, url.replace("https", "http")].map((url) => keyVariable({ url }))).toEqual([
      "OPENAI_API_KEY",
      "OPENAI_API_KEY",
      undefined,
    ]);
  });

  test("a named key is needed, is sent, and is kept out of the report when it is echoed", async () => {
    const { source, requests } = await chat((_text, { key }) => JSON.stringify([`you sent ${key}`]));
    const keyed = { ...source, api_key_env: "REWORD_KEY" };
    await expect(checkParaphraser(keyed, ".")).rejects.toThrow("REWORD_KEY is not set");
    await expect(run(keyed)).rejects.toThrow("REWORD_KEY is not set");
    vi.stubEnv("REWORD_KEY", "very-secret-key");
    await checkParaphraser(keyed, ".");
    expect(inputsOf((await run(keyed)).block)).toEqual(["you sent [redacted]"]);
    expect(requests.map(({ key }) => key)).toEqual(["Bearer very-secret-key"]);
  });

  test("a failure is that case's error, and a resumed run asks only for those", async () => {
    let round = 0;
    const replies = { refused: "I cannot help with that.", broken: 400 };
    const { source, requests } = await chat(
      (text) => (round === 0 && replies[text]) || JSON.stringify([`${text} ${round}`]),
    );
    const path = folder()("run.json.journal");
    const inputs = ["fine", "refused", "broken"];
    const first = await run(source, { inputs, journal: { path, resume: false } });
    expect(first.block.pairs.map(({ error }) => error?.kind)).toEqual([
      undefined,
      "paraphrase_error",
      "paraphrase_error",
    ]);
    expect(first.summary).toMatchObject({ evaluated: 1, errored: 2 });
    round = 1;
    const resumed = await run(source, { inputs, journal: { path, resume: true } });
    expect(inputsOf(resumed.block)).toEqual(["fine 0", "refused 1", "broken 1"]);
    expect(requests).toHaveLength(5);
  });

  test("its settings are checked", async () => {
    const { issues } = await reviewParaphraser({ provider: "openai", temprature: 1 }, { baseDir: "." });
    expect(issues.map(({ path, message }) => `${path}: ${message}`)).toEqual([
      "model: is required",
      "temprature: unknown field; did you mean temperature?",
    ]);
  });
});

describe("a plugin", () => {
  const installed = (code) =>
    folder({
      "node_modules/mine/package.json": {
        name: "mine",
        type: "module",
        decguard: { paraphrasers: { mine: "./index.js" } },
      },
      "node_modules/mine/index.js": code,
    });
  const source = { provider: "mine", token: "not for the report" };

  test("rewords, skips, fails and hangs case by case", async () => {
    const at = installed(`export default { fromConfig: () => ({ paraphrase(text, { count, seed }) {
      if (text === "throws") throw new Error("no luck");
      return { ok: [count + " of seed " + seed], none: [], wrong: [1], hangs: new Promise(() => {}) }[text];
    } }) };`);
    const inputs = ["ok", "none", "wrong", "throws", "hangs", " "];
    const { block } = await run(source, { inputs, baseDir: at(), fuzz: { seed: 3 }, evaluation: { timeout_s: 0.5 } });
    expect(block.pairs.map(({ input, error }) => error?.message ?? input)).toEqual([
      "2 of seed 3",
      "expected a list of texts, none of them empty; got [1]",
      "no luck",
      "no answer within 0.5 s; the limit is evaluation.timeout_s",
    ]);
    expect(block.skipped.map(({ case_id }) => case_id)).toEqual(["t2", "t6"]);
    expect(JSON.stringify(stored(block))).not.toContain(source.token);
  });

  test("keeps the credentials that its settings name out of its errors", async () => {
    vi.stubEnv("MINE_KEY", "sk-0123456789");
    const leak = 'throw new Error("refused " + process.env.MINE_KEY)';
    const using = (code) => run({ provider: "mine", api_key_env: "MINE_KEY" }, { baseDir: installed(code)() });
    const { block } = await using(`export default { fromConfig: () => ({ paraphrase() { ${leak} } }) };`);
    expect(block.pairs[0].error.message).toBe("refused [redacted]");
    await expect(using(`export default { fromConfig() { ${leak} } };`)).rejects.toThrow(/refused \[redacted\]$/);
  });

  test("that hangs does not hold up an interrupt", async () => {
    const at = installed("export default { fromConfig: () => ({ paraphrase: () => new Promise(() => {}) }) };");
    const stop = new AbortController();
    const onPhase = () => setImmediate(() => stop.abort());
    await expect(run(source, { baseDir: at(), signal: stop.signal, onPhase })).rejects.toMatchObject({
      kind: "interrupted",
    });
  });

  test.each([
    ["export default {};", "needs a static fromConfig"],
    ["export default { fromConfig() {} };", "must return an object with paraphrase"],
    ['export default { fromConfig() { throw new Error("token is wrong"); } };', "token is wrong"],
  ])("that is broken is refused with the contract: %s", async (code, message) => {
    await expect(run(source, { baseDir: installed(code)() })).rejects.toThrow(message);
  });

  test("that is not installed is named beside those that are", async () => {
    const refused = run({ provider: "mien" }, { baseDir: installed("")() });
    await expect(refused).rejects.toThrow(/available: identity, file, openai, mine.*did you mean mine/);
  });

  test("from the examples works once it is installed", async () => {
    const at = folder({ "node_modules/.keep": "" });
    symlinkSync(
      fileURLToPath(new URL("../../../plugins-example/paraphraser-english", import.meta.url)),
      at("node_modules/english"),
      "junction",
    );
    const { block } = await run({ provider: "english", synonyms: [["charge", "bill"]] }, { baseDir: at() });
    expect(block.pairs).toMatchObject([{ input: "bill me", flip: true }]);
    await expect(run({ provider: "english", synonym: [] }, { baseDir: at() })).rejects.toThrow(
      "properties.paraphrase.source.synonym: unknown field",
    );
  });
});
