import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { EmbeddingBackend } from "../src/index.js";

const decision = { name: "team", type: "choice", labels: ["card_payment", "parcel_delivery", "password_reset"] };
const create = (settings = {}) =>
  EmbeddingBackend.fromConfig({ provider: "embedding", ...settings }, { name: "default", decision, baseDir: "." });
const LATE = "My package has not arrived yet";

/** `decide` validates the answer as a run would. */
function ask(input, shown = {}, backend = create()) {
  const { labels } = { ...decision, ...shown };
  const request = { caseId: "1", input, decision: { ...decision, positions: [...labels.keys()], ...shown } };
  return backend.decide({ ...request, signal: new AbortController().signal });
}
const sharesOf = async (...question) => Object.values((await ask(...question)).probabilities);

describe("an input", () => {
  test.each([
    [LATE, "parcel_delivery"],
    ["I forgot my login and am locked out", "password_reset"],
    [{ subject: "Visa declined", body: "I cannot pay with my credit card", attempts: 3 }, "card_payment"],
  ])("%j goes to %s", async (input, selected) => {
    expect(await ask(input)).toMatchObject({
      selected,
      provider: "embedding",
      model: "universal-sentence-encoder-lite",
    });
  });

  test.each(["", " \n", {}])("%j makes every label equally likely", async (input) => {
    expect(await sharesOf(input)).toEqual([1 / 3, 1 / 3, 1 / 3]);
  });

  test("of megabytes is read as far as the model reads", async () => {
    expect(await sharesOf(`${LATE}. `.repeat(100_000))).toEqual(await sharesOf(`${LATE}. `.repeat(50)));
  });

  test("gets the same digits alone and among others", async () => {
    const backend = create();
    const [among] = await Promise.all([LATE, "Refund me", ""].map((input) => sharesOf(input, {}, backend)));
    expect(among).toEqual(await sharesOf(LATE));
  });
});

describe("a label", () => {
  test("is read as it is shown, with underscores as spaces", async () => {
    const plain = await sharesOf(LATE);
    expect(await sharesOf(LATE, { labels: ["card payment", "parcel delivery", "password reset"] })).toEqual(plain);
    expect(await sharesOf(LATE, { labels: decision.labels.map((label) => label.toUpperCase()) })).not.toEqual(plain);
  });

  test("is read from its description, however it is shown", async () => {
    const shown = {
      labels: ["A) x", "__proto__", "password_reset"],
      descriptions: Object.fromEntries([
        ["A) x", "card payment"],
        ["__proto__", "parcel delivery"],
      ]),
    };
    expect(await sharesOf(LATE, shown)).toEqual(await sharesOf(LATE));
  });

  test("called constructor has no description unless it is given one", async () => {
    const labels = ["constructor", "courier"];
    expect(await sharesOf(LATE, { labels, descriptions: {} })).toEqual(
      await sharesOf(LATE, { labels, descriptions: { constructor: "constructor" } }),
    );
  });
});

describe("scale", () => {
  test("multiplies the log-odds, and defaults to 20", async () => {
    const logOdds = async (settings) => sharesOf(LATE, {}, create(settings)).then(([a, b]) => Math.log(b / a));
    expect(await logOdds({})).toBeCloseTo(4 * (await logOdds({ scale: 5 })), 9);
    expect(await sharesOf(LATE, {}, create({ scale: 1e6 }))).toEqual([0, 1, 0]);
    expect(create().metadata().details).toEqual({ scale: 20 });
  });

  test("is checked", () => {
    expect(() => create({ scael: 5 })).toThrow("backend.scael: unknown field; did you mean scale?");
    expect(() => create({ scale: 0 })).toThrow("backend.scale: must be above 0");
  });
});

test("the model loads in healthcheck, not before, and leaves the host's error handlers as they were", () => {
  const program = `
    import { createRequire } from "node:module";
    import { EmbeddingBackend } from ${JSON.stringify(new URL("../dist/index.js", import.meta.url))};
    const isLoaded = () => Object.keys(createRequire(import.meta.url).cache).some((path) => path.includes("energetic"));
    const backend = EmbeddingBackend.fromConfig({}, { decision: ${JSON.stringify(decision)} });
    const early = isLoaded();
    const health = backend.healthcheck();
    process.on("uncaughtException", () => { process.exitCode = 2; });
    const { status } = await health;
    console.log(early, isLoaded(), status, process.listenerCount("uncaughtException"), process.listenerCount("unhandledRejection"));
    Promise.reject(new Error("late"));`;
  const { stdout, stderr, status } = spawnSync(process.execPath, ["--input-type=module", "-e", program], {
    encoding: "utf8",
  });
  expect({ stdout, stderr, status }).toEqual({ stdout: "false true ok 1 0\n", stderr: "", status: 2 });
});
