import { setTimeout as sleep } from "node:timers/promises";
import {
  BackendError,
  BackendTimeout,
  BackendUnavailable,
  CallableBackend,
  DecisionBackend,
  InvalidResponse,
} from "@decguard/backends";
import { backendInfoSchema, decisionResultSchema, Runner } from "@decguard/backends/internal";
import { describe, expect, test } from "vitest";
import { answerOf, questions, runnerFor, SURE, TEAM } from "./support.js";

const sure = () => ({ probabilities: SURE });
const never = () => new Promise(() => {});
const throwing = (thrown) => () => {
  throw thrown;
};
function spin(ms) {
  for (const end = performance.now() + ms; performance.now() < end; );
}

describe("answers", () => {
  test("a result names its backend, and a tie goes to the contract's earlier label", async () => {
    const backend = new CallableBackend(() => ({ C: 0.5, B: 0.5, A: -0 }), { model: "rules", modelVersion: "3" });
    const { result } = await answerOf(backend, { shown: { labels: ["C", "B", "A"], positions: [2, 1, 0] } });
    expect(decisionResultSchema.parse(result)).toEqual({
      case_id: "c1",
      decision: "team",
      probabilities: { billing: 0, shipping: 0.5, technical: 0.5 },
      selected: "shipping",
      confidence: 0.5,
      backend: "default",
      provider: "callable",
      model: "rules",
      model_version: "3",
      latency_ms: expect.any(Number),
      metadata: {},
    });
  });

  test("any text is a label", async () => {
    const labels = ["10", "2", "__proto__", "constructor", "probabilities"];
    const probabilities = Object.fromEntries(labels.map((label) => [label, label === "__proto__" ? 0.6 : 0.1]));
    const { result } = await answerOf(new CallableBackend(() => probabilities), { decision: { ...TEAM, labels } });
    expect(result.selected).toBe("__proto__");
    expect(Object.entries(result.probabilities)).toEqual(Object.entries(probabilities));
  });

  const loop = {};
  loop.self = loop;
  test.each([
    [undefined, "must be an object"],
    [SURE, "has no probabilities"],
    [{ probabilities: [1, 0, 0] }, "must be an object"],
    [{ probabilities: { billing: 1, shipping: 0 } }, 'no probability for "technical"'],
    [{ probabilities: { ...SURE, sales: 0 } }, '"sales" is not one of the labels'],
    ...[null, "0", Number.NaN, Infinity, -0.1, true, 0n].map((p) => [
      { probabilities: { ...SURE, shipping: p } },
      "not a number",
    ]),
    [{ probabilities: { ...SURE, shipping: 0.002 } }, "sum to 1.002"],
    [{ probabilities: { ...SURE, billing: 0 } }, "sum to 0"],
    [{ probabilities: SURE, modelVersion: {} }, "version must be text"],
    [{ probabilities: SURE, metadata: loop }, "metadata is not JSON"],
    [{ probabilities: SURE, metadata: { n: 1n } }, "metadata is not JSON"],
    [{ probabilities: SURE, metadata: [1] }, "metadata must be an object"],
    [{ probabilities: SURE, metadata: { a: JSON.parse("[".repeat(40) + "]".repeat(40)) } }, "levels deep"],
    [{ probabilities: SURE, metadata: { a: "x".repeat(9e6) } }, "larger than 8 MB"],
  ])("bad answer %# is that case's error", async (prediction, message) => {
    const { error } = await answerOf({ predict: () => prediction });
    expect(error).toEqual({ kind: "invalid_response", message: expect.stringContaining(message) });
  });

  test.each([
    [new BackendTimeout("m"), "timeout", "m"],
    [new BackendUnavailable("m"), "unavailable", "m"],
    [new InvalidResponse("m"), "invalid_response", "m"],
    [new BackendError("m"), "backend_error", "m"],
    [{ kind: "unavailable", message: "m" }, "unavailable", "m"],
    [new TypeError("m"), "exception", "TypeError: m"],
    [null, "exception", "null"],
    [new Error("x".repeat(1e6)), "exception", `${"x".repeat(2000)}…`],
  ])("throw %# has its kind", async (thrown, kind, message) => {
    expect((await answerOf({ predict: throwing(thrown) })).error).toEqual({ kind, message });
  });

  test("a backend can change nothing but its own copies", async () => {
    const returned = {
      probabilities: { ...SURE },
      metadata: { at: new Date(0), list: [], apiKey: "k", input_tokens: 3 },
    };
    const predict = ({ input, decision }) => {
      expect([input.tags, decision.labels[0], decision.descriptions.billing]).toEqual([[], "billing", "Charges"]);
      input.tags.push("changed");
      decision.labels.reverse();
      decision.positions.reverse();
      decision.descriptions.billing = "changed";
      return returned;
    };
    const runner = await runnerFor({ predict }, { decision: { ...TEAM, descriptions: { billing: "Charges" } } });
    const question = { caseId: "1", input: { tags: [] } };
    const answers = await runner.askAll([question, question]);
    returned.probabilities.billing = 0;
    returned.metadata.list.push(1);
    const metadata = { at: "1970-01-01T00:00:00.000Z", list: [], apiKey: "[redacted]", input_tokens: 3 };
    expect(answers).toMatchObject([0, 1].map(() => ({ result: { probabilities: SURE, metadata } })));
  });

  test("decide validates outside a run", async () => {
    class Fixed extends DecisionBackend {
      static provider = "fixed";
      predict = ({ input }) => ({ probabilities: input });
    }
    const decision = { ...TEAM, labels: ["b", "a"], positions: [1, 0] };
    const decide = (input, options) => new Fixed({ model: "m" }).decide({ caseId: "1", decision, input }, options);
    expect(await decide({ a: 0.5, b: 0.5 })).toMatchObject({ selected: "a", provider: "fixed", model: "m" });
    expect(await decide({ a: 0.5, b: 0.49 }, { tolerance: 0.01 })).toMatchObject({ confidence: 0.5 });
    await expect(decide({ a: 0.5, b: 0.49 })).rejects.toBeInstanceOf(InvalidResponse);
  });
});

describe("time", () => {
  test("a call that hangs times out and is told so, and its late throw harms nothing", async () => {
    let signal;
    let throwLate;
    const predict = (request) => {
      signal = request.signal;
      return new Promise((_, reject) => {
        throwLate = reject;
      });
    };
    expect((await answerOf({ predict }, { evaluation: { timeout_s: 0.02 } })).error.kind).toBe("timeout");
    expect(signal.aborted).toBe(true);
    throwLate(new Error("late"));
    await sleep(1);
  });

  test("the limit holds for a synchronous model, and may be any size", async () => {
    const slow = new CallableBackend(() => spin(20) ?? SURE);
    expect((await answerOf(slow, { evaluation: { timeout_s: 0.01 } })).error.kind).toBe("timeout");
    expect(
      (await answerOf(new CallableBackend(() => sleep(10, SURE)), { evaluation: { timeout_s: 1e9 } })).result,
    ).toBeDefined();
  });

  test("a synchronous model is timed alone, also behind an async function", async () => {
    const predict = async () => {
      await null;
      spin(5);
      return sure();
    };
    const runner = await runnerFor({ predict }, { evaluation: { max_concurrency: 8 } });
    const start = performance.now();
    const answers = await runner.askAll(questions(16));
    expect(answers.reduce((sum, { result }) => sum + result.latency_ms, 0)).toBeLessThan(performance.now() - start);
  });

  test("calls keep to the rate", async () => {
    const starts = [];
    const predict = () => starts.push(performance.now()) && sure();
    const runner = await runnerFor({ predict }, { evaluation: { max_requests_per_s: 100, max_concurrency: 16 } });
    const start = performance.now();
    await runner.askAll(questions(16));
    for (const [index, at] of starts.entries()) expect(at - start).toBeGreaterThanOrEqual(index * 10);
  });
});

describe("scheduling", () => {
  test("all callers share the concurrency, and answers keep their order", async () => {
    let [inFlight, most] = [0, 0];
    const predict = async ({ caseId }) => {
      most = Math.max(most, ++inFlight);
      await sleep(caseId.length === 2 ? 8 : 1);
      inFlight--;
      return sure();
    };
    const runner = await runnerFor({ predict }, { evaluation: { max_concurrency: 3 } });
    const [answers] = await Promise.all([runner.askAll(questions(20)), ...questions(10).map((q) => runner.ask(q))]);
    expect(answers.map(({ result }) => result.case_id)).toEqual(questions(20).map(({ caseId }) => caseId));
    expect(most).toBe(3);
  });

  test.each([
    [true, 4],
    [false, 6],
  ])("askOnce %s makes %i calls", async (askOnce, asked) => {
    const question = { caseId: "1", input: { a: 1, b: 2 } };
    const all = [
      question,
      { ...question },
      { ...question, shown: { labels: TEAM.labels, positions: [0, 1, 2] } },
      { ...question, shown: { labels: TEAM.labels.toReversed(), positions: [2, 1, 0] } },
      { ...question, repeat: 1 },
      { ...question, input: { b: 2, a: 1 } },
    ];
    const runner = await runnerFor({ predict: sure }, { askOnce });
    expect(await runner.countMissing(all)).toBe(asked);
    expect(await runner.askAll(all)).toHaveLength(6);
    expect(runner.counts.asked).toBe(asked);
  });

  test.each([
    [new BackendTimeout("down"), {}, true],
    [new BackendError("no", { status: 403 }), {}, true],
    [new BackendError("no", { status: 400 }), {}, true],
    [new BackendUnavailable("down"), { earlyStop: false }, false],
  ])("early stop %#", async (thrown, options, stops) => {
    const runner = await runnerFor({ predict: throwing(thrown) }, options);
    const outcome = await runner.askAll(questions(40)).catch((error) => error.kind);
    expect(outcome).toEqual(stops ? "backend" : expect.any(Array));
    expect(runner.counts.asked).toBe(stops ? 25 : 40);
  });

  test("quick refusals do not stop a run whose first call is still on its way", async () => {
    const predict = ({ caseId }) =>
      caseId === "c0" ? sleep(50, sure()) : Promise.reject(new BackendUnavailable("429"));
    expect(await (await runnerFor({ predict })).askAll(questions(60))).toHaveLength(60);
  });

  test("an interrupt rejects everything, whether or not the backend listens", async () => {
    const interrupt = new AbortController();
    const predict = () => setImmediate(() => interrupt.abort()) && never();
    const runner = await runnerFor(
      { predict },
      { signal: interrupt.signal, evaluation: { max_requests_per_s: 0.001 } },
    );
    const outcomes = await Promise.allSettled(questions(9).map((question) => runner.ask(question)));
    expect(outcomes.map(({ reason }) => reason.kind)).toEqual(new Array(9).fill("interrupted"));
  });
});

describe("the backend's life", () => {
  test("only predict is needed, and the rest is not trusted", async () => {
    const bare = await runnerFor({
      predict: sure,
      metadata: throwing(new Error("no")),
      capabilities: { seesLabels: false },
    });
    expect(bare.describe()).toEqual({
      name: "default",
      provider: "custom",
      model: null,
      model_version: null,
      details: {},
    });
    expect(bare.capabilities).toEqual({ seesLabels: false, seesInput: true });
    expect(await bare.checkHealth()).toEqual({ status: "unknown" });
    const metadata = () => ({ model: "m", modelVersion: 2, details: { auth: { password: "p" }, size: 3 } });
    expect(backendInfoSchema.parse((await runnerFor({ predict: sure, metadata })).describe())).toMatchObject({
      model_version: "2",
      details: { auth: "[redacted]", size: 3 },
    });
    expect(() => new Runner(sure, { decision: TEAM })).toThrow("wrap a function in CallableBackend");
  });

  test.each([
    [() => ({ status: "unhealthy", detail: "no GPU" }), "no GPU"],
    [throwing(new Error("no weights")), "no weights"],
    [() => true, "must return"],
    [never, "no answer within"],
  ])("health check %# ends the run", async (healthcheck, message) => {
    const runner = await runnerFor({ predict: sure, healthcheck }, { evaluation: { timeout_s: 0.05 } });
    await expect(runner.checkHealth()).rejects.toMatchObject({
      kind: "backend",
      message: expect.stringContaining(message),
    });
  });

  test.each([
    [throwing(new Error("busy")), "busy"],
    [never, "close() took more than 3 s"],
  ])("close %# is survived", async (close, why) => {
    const runner = await runnerFor({ predict: sure, close });
    await Promise.all([runner.close(), runner.close()]);
    expect(runner.notices).toEqual([`could not close the backend: ${why}`]);
    await expect(runner.ask(questions(1)[0])).rejects.toThrow("has been closed");
  });
});
