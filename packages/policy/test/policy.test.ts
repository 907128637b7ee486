import { byLabel, byPosition } from "@decguard/contracts/internal";
import { createPolicy } from "@decguard/policy";
import { checkRoutes, routeMatcher, selectLabel } from "@decguard/policy/internal";
import fc from "fast-check";
import { describe, expect, test } from "vitest";

const options = ["billing", "shipping", "technical"];
const decision = { name: "team", type: "choice", options };
const rest = { action: "human_review" };
const routes = [
  { when: { confidence_gte: 0.9, selected_in: ["billing"] }, action: "accept" },
  { when: { confidence_gte: 0.7 }, action: "fallback", backend: "large" },
  { when: { margin_gte: 0.3 }, action: "abstain" },
  rest,
];
const policy = createPolicy({ decision, policy: { routes } });
const answer = (billing, shipping, technical) => ({ billing, shipping, technical });

describe("route", () => {
  test.each([
    [answer(0.93, 0.05, 0.02), { action: "accept", selected: "billing", confidence: 0.93, route: 0 }],
    [
      answer(0.05, 0.93, 0.02),
      { action: "fallback", backend: "large", selected: "shipping", confidence: 0.93, route: 1 },
    ],
    [answer(0.2, 0.2, 0.6), { action: "abstain", selected: "technical", confidence: 0.6, route: 2 }],
    [
      { technical: 0.4, shipping: 0.4, billing: 0.2 },
      { action: "human_review", selected: "shipping", confidence: 0.4, route: 3 },
    ],
  ])("sends %j down the first route that matches", (probabilities, route) => {
    expect(policy.route(probabilities)).toStrictEqual(route);
  });

  test("forgives rounding at a limit, and no more", () => {
    const { route } = createPolicy({
      decision,
      policy: { routes: [{ when: { confidence_gte: 0.93 }, action: "accept" }, rest] },
    });
    expect(route(answer(1 - 0.07, 0.07, 0)).action).toBe("accept");
    expect(route(answer(0.93 - 1e-10, 0.07, 0)).action).toBe("human_review");
  });

  test("allows a sum that is off by just the tolerance", () => {
    const { route } = createPolicy({ decision, policy: { routes }, evaluation: { probability_tolerance: 0.01 } });
    expect(route(answer(0.99, 0, 0)).confidence).toBe(0.99);
    expect(() => route(answer(0.989, 0, 0))).toThrow("sum to 0.989, not to 1 within 0.01");
  });

  const circular = [1n];
  circular.push(circular);
  test.each([
    [null, "must be an object"],
    [[0.5, 0.5, 0], "must be an object"],
    [{ billing: 1, shipping: 0 }, 'no probability for "technical"'],
    [{ billing: 1, shipping: 0, Technical: 0 }, '"Technical" is not one of the labels'],
    [{ ...answer(1, 0, 0), other: 0 }, '"other" is not one of the labels'],
    [Object.create(answer(1, 0, 0)), 'no probability for "billing"'],
    [answer(1, null, 0), '"shipping" is null'],
    [answer("1", 0, 0), '"billing" is "1"'],
    [answer(Number.NaN, 0, 0), "is NaN"],
    [answer(Infinity, 0, 0), "is Infinity"],
    [answer(1.1, -0.1, 0), "is -0.1"],
    [answer(circular, 0, 0), "is an object"],
    [answer(93, 5, 2), "sum to 100"],
  ])("throws on bad answer %#", (probabilities, message) => {
    expect(() => policy.route(probabilities)).toThrow(message);
  });

  test("takes the order of labels from the decision, whatever JavaScript does with keys", () => {
    const labels = ["10", "2", "__proto__", "constructor"];
    const { route, record } = createPolicy({
      decision: { name: "n", type: "score", levels: labels },
      policy: { routes: [rest] },
    });
    expect(route(byLabel([0.5, 0.5, 0, 0], labels)).selected).toBe("10");
    const logged = JSON.parse(JSON.stringify(record(byLabel([0, 0.1, 0.9, 0], labels))));
    expect(logged).toMatchObject({ selected: "__proto__", confidence: 0.9 });
    expect(byPosition(logged.probabilities, labels)).toEqual([0, 0.1, 0.9, 0]);
  });

  test("knows the default labels of a noul decision", () => {
    const { route } = createPolicy({ decision: { name: "spam", type: "noul" }, policy: { routes: [rest] } });
    expect(route({ no: 0.5, yes: 0.5 }).selected).toBe("yes");
  });
});

describe("record", () => {
  test("holds the answer, the action, the time and the caller's fields", () => {
    const probabilities = answer(0.93, 0.05, 0.02);
    expect(policy.record(probabilities, { id: 7, metadata: { locale: "it" } })).toEqual({
      id: 7,
      metadata: { locale: "it" },
      decision: "team",
      timestamp: expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:.]+Z$/),
      probabilities,
      selected: "billing",
      confidence: 0.93,
      action: "accept",
    });
  });

  test("never gives an action that contradicts the caller's fallback flag", () => {
    const [sure, unsure] = [answer(0.93, 0.05, 0.02), answer(0.05, 0.75, 0.2)];
    expect(policy.record(unsure).action).toBe("fallback");
    expect(policy.record(unsure, { fallback: false }).action).toBeUndefined();
    expect(policy.record(sure, { fallback: false }).action).toBe("accept");
    expect(policy.record(sure, { fallback: true }).action).toBe("fallback");
  });

  test("lets fields win, and keeps confidence with the selected label", () => {
    const fields = { selected: "shipping", action: "abstain", timestamp: "2020-01-01T00:00:00Z" };
    expect(policy.record(answer(0.5, 0.4995, 0), fields)).toMatchObject({ ...fields, confidence: 0.4995 });
  });
});

describe("createPolicy", () => {
  const accept = (when) => ({ when, action: "accept" });
  test.each([
    [[], "needs a route"],
    [[null], "routes.0.action: must be one of"],
    [[accept({ confidence_gte: 0.5 })], "routes.0.when: the last route"],
    [[rest, rest], "routes.0: only the last"],
    [[{ action: "fallback" }], "needs a backend"],
    [[{ action: "accept", backend: "large" }], "only a fallback"],
    [[{ action: "accept", wen: {} }], "routes.0.wen: unknown field"],
    [[accept({}), rest], "needs confidence_gte"],
    [[accept(false), rest], "needs confidence_gte"],
    [[accept({ confidence: 0.9 }), rest], "when.confidence: unknown field"],
    [[accept({ probability_gte: {} }), rest], "probability_gte: must list labels"],
    [[accept({ probability_gte: 0.5 }), rest], "probability_gte: must list labels"],
    [[accept({ probability_gte: { sales: 0.5 } }), rest], '"sales" is not a label'],
    [[accept({ probability_gte: { billing: "0.5" } }), rest], "from 0 to 1"],
    [[accept({ probability_gte: { billing: 0.6, shipping: 0.6 } }), rest], "must all hold"],
    [[accept({ probability_gte: { billing: 0 } }), rest], "routes.1: unreachable"],
    [
      [accept({ probability_gte: { billing: 0.1 } }), accept({ probability_gte: { billing: 0.2 } }), rest],
      "routes.1: unreachable",
    ],
    [
      [accept({ probability_gte: { billing: 0.1 } }), accept({ confidence_gte: 0.9, selected_in: ["billing"] }), rest],
      "routes.1: unreachable",
    ],
    [[accept({ confidence_gte: 0.5 }), accept({ probability_gte: { billing: 0.6 } }), rest], "routes.1: unreachable"],
    [[accept({ confidence_gte: 90 }), rest], "from 0 to 1"],
    [[accept({ confidence_gte: null }), rest], "from 0 to 1"],
    [[accept({ selected_in: [] }), rest], "must list labels"],
    [[accept({ selected_in: ["sales"] }), rest], '"sales" is not a label'],
    [[accept({ confidence_gte: 0.7 }), accept({ confidence_gte: 0.9 }), rest], "routes.1: unreachable"],
    [[accept({ confidence_gte: 0.7 }), accept({ margin_gte: 0.7 }), rest], "routes.1: unreachable"],
    [[accept({ margin_gte: 0.5 }), accept({ confidence_gte: 0.9 }), rest], "routes.1: unreachable"],
    [[accept({ selected_in: ["billing"] }), accept({ selected_in: options.slice(1) }), rest], "routes.2: unreachable"],
  ])("refuses the table %j", (routes, message) => {
    expect(() => createPolicy({ decision, policy: { routes } })).toThrow(message);
  });

  test.each([
    [{ policy: undefined }, "needs decision and policy.routes"],
    [{ policy_version: "3" }, "needs a newer"],
    [{ decision: { ...decision, threshold: 0.3 } }, "only a noul decision takes a threshold"],
    [{ decision: { name: "d", type: "noul", threshold: 30 } }, "threshold must be from 0 to 1"],
    [{ decision: { name: "d", type: "noul", threshold: "0.3" } }, "threshold must be from 0 to 1"],
    [{ evaluation: { probability_tolerance: 0.5 } }, "probability_tolerance"],
    [{ decision: { ...decision, options: ["a", "a"] } }, "distinct labels"],
    [{ decision: { ...decision, options: [1, 2] } }, "as text"],
  ])("refuses %j", (change, message) => {
    expect(() => createPolicy({ decision, policy: { routes: [rest] }, ...change })).toThrow(message);
  });

  test("takes null for absent, as other languages write it", () => {
    const { route } = createPolicy({ decision, policy: { routes: [{ when: null, action: "accept", backend: null }] } });
    expect(route(answer(1, 0, 0))).toStrictEqual({ action: "accept", selected: "billing", confidence: 1, route: 0 });
  });
});

const floors = (labels, limit) => fc.dictionary(fc.constantFrom(...labels), limit, { minKeys: 1, maxKeys: 2 });

test("a route that some answer reaches is never called unreachable", () => {
  const twentieths = Array.from({ length: 23 }, (_, n) => n);
  // Every answer on a grid whose sum the widest tolerance allows.
  const answers = twentieths
    .flatMap((a) => twentieths.flatMap((b) => twentieths.map((c) => [a, b, c])))
    .filter(([a, b, c]) => Math.abs(a + b + c - 20) <= 2)
    .map((parts) => parts.map((n) => n / 20));
  const limit = fc.integer({ min: 0, max: 20 }).map((n) => n / 20);
  const when = fc
    .record(
      {
        confidence_gte: limit,
        margin_gte: limit,
        selected_in: fc.subarray(options, { minLength: 1 }),
        probability_gte: floors(options, limit),
      },
      { requiredKeys: [] },
    )
    .filter((when) => Object.keys(when).length > 0);
  let refused = 0;
  fc.assert(
    fc.property(fc.array(when, { maxLength: 5 }), (whens) => {
      const table = [...whens.map((when) => ({ when, action: "accept" })), rest];
      const match = routeMatcher(table, options);
      const reached = new Set(answers.map((distribution) => match(distribution, selectLabel(distribution))));
      const unreachable = checkRoutes(table, options).map(({ path }) => path[0]);
      refused += unreachable.length;
      expect(unreachable.filter((index) => reached.has(index))).toEqual([]);
      expect(reached).not.toContain(-1);
    }),
    { seed: 1, numRuns: 1000 },
  );
  expect(refused).toBeGreaterThan(100);
});

test("under a threshold every answer takes a route, and none that is taken is called unreachable", () => {
  const labels = ["yes", "no"];
  const answers = Array.from({ length: 21 }, (_, n) => [n / 20, (20 - n) / 20]);
  const limit = fc.integer({ min: 0, max: 20 }).map((n) => n / 20);
  const when = fc
    .record(
      {
        confidence_gte: limit,
        margin_gte: limit,
        selected_in: fc.subarray(labels, { minLength: 1 }),
        probability_gte: floors(labels, limit),
      },
      { requiredKeys: [] },
    )
    .filter((when) => Object.keys(when).length > 0);
  let refused = 0;
  fc.assert(
    fc.property(fc.array(when, { maxLength: 5 }), limit, (whens, threshold) => {
      const table = [...whens.map((when) => ({ when, action: "accept" })), rest];
      const match = routeMatcher(table, labels);
      const reached = new Set(answers.map((distribution) => match(distribution, selectLabel(distribution, threshold))));
      const unreachable = checkRoutes(table, labels, threshold).map(({ path }) => path[0]);
      refused += unreachable.length;
      expect(unreachable.filter((index) => reached.has(index))).toEqual([]);
      expect(reached).not.toContain(-1);
    }),
    { seed: 1, numRuns: 1000 },
  );
  expect(refused).toBeGreaterThan(100);
});
