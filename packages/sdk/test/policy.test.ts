import { readFileSync, writeFileSync } from "node:fs";
import { createPolicy } from "@decguard/policy";
import { CallableBackend, DecGuard, exportPolicy, runDecision } from "@decguard/sdk";
import fc from "fast-check";
import { expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";
import { contract, keywords, leaning, TEAMS } from "../../../test/support/models.js";

const routes = [
  { when: { confidence_gte: 0.93, selected_in: ["billing"] }, action: "accept" },
  { when: { margin_gte: 0.4 }, action: "fallback", backend: "large" },
  { when: { confidence_gte: 0.5 }, action: "human_review" },
  { action: "abstain" },
];
// Port 1 on loopback refuses connections, so asking the fallback would fail.
const CONTRACT = contract({
  backends: { large: { provider: "http", url: "http://127.0.0.1:1/" } },
  policy: { routes },
});

test("an exported policy, a run and a guard route every answer alike", async () => {
  const policy = createPolicy(JSON.parse((await exportPolicy(CONTRACT)).text));
  const echo = () => new CallableBackend(({ input }) => input);
  const guard = await DecGuard.fromContract(CONTRACT, { backend: echo() });
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(fc.nat(100), fc.nat(100), async (a, b) => {
      const shares = [Math.min(a, b), Math.abs(a - b), 100 - Math.max(a, b)];
      const probabilities = Object.fromEntries(TEAMS.map((label, n) => [label, shares[n] / 100]));
      const { action, route, backend, selected } = policy.route(probabilities);
      const expected = { action, route, result: { selected } };
      expect(await runDecision(CONTRACT, probabilities, { backend: echo() })).toMatchObject({
        ...expected,
        backend: backend ?? null,
        exit_code: 0,
      });
      expect(await guard.decide(probabilities)).toMatchObject({
        ...expected,
        ...(backend && { fallbackBackend: backend }),
      });
      seen.add(action);
    }),
    { seed: 1, numRuns: 200, examples: [[93, 100]] },
  );
  expect(seen.size).toBe(4);
  await guard.close();
});

test("a guard rejects a failed call and outlives any number of them", async () => {
  const backend = new CallableBackend((request) => (request.input === "bad" ? { billing: 2 } : keywords(request)));
  const guard = await DecGuard.fromContract(CONTRACT, { backend });
  for (let call = 0; call < 25; call++)
    await expect(guard.decide("bad")).rejects.toMatchObject({ kind: "backend", cause: { kind: "invalid_response" } });
  await expect(guard.decide(7)).rejects.toThrow("text or an object");
  expect((await guard.decide("a parcel", { caseId: "req-42" })).result).toMatchObject({
    case_id: "req-42",
    probabilities: leaning("shipping"),
  });
  await guard.close();
  await expect(guard.decide("a parcel")).rejects.toThrow("closed");
});

test("a guard closes its backend at the end of a block that uses it", async () => {
  let closed = 0;
  {
    await using guard = await DecGuard.fromContract(CONTRACT, {
      backend: { predict: keywords, close: () => closed++ },
    });
    expect(guard).toBeInstanceOf(DecGuard);
    expect(closed).toBe(0);
  }
  expect(closed).toBe(1);
});

test("a contract with no policy is refused, and its backend closed", async () => {
  let closed = false;
  const backend = { predict: keywords, close: () => (closed = true) };
  await expect(DecGuard.fromContract(contract(), { backend })).rejects.toThrow("has no policy");
  expect(closed).toBe(true);
});

test.each(["policy.json", "policy.ts"])(
  "%s is stale when the policy changed, and not when it was reformatted",
  async (name) => {
    const output = folder()(name);
    const isStale = async (source = CONTRACT) => (await exportPolicy(source, { output, check: true })).stale;
    expect(await isStale()).toBe(true);
    await exportPolicy(CONTRACT, { output });
    expect(await isStale({ ...CONTRACT, requirements: { min_accuracy: 1 } })).toBe(false);
    expect(await isStale({ ...CONTRACT, policy: { routes: routes.slice(1) } })).toBe(true);
    const text = readFileSync(output, "utf8");
    writeFileSync(output, text.replace(/\n +/g, " ").replaceAll("\n", "\r\n"));
    expect(await isStale()).toBe(false);
    writeFileSync(output, text.replace("0.93", "0.83"));
    expect(await isStale()).toBe(true);
  },
);

test("an export holds no backend settings, and TypeScript keeps the labels literal", async () => {
  const { text } = await exportPolicy(CONTRACT, { output: folder()("policy.ts") });
  expect(text).toMatch(/^\/\/.*\nexport default \{.*\} as const;\n$/s);
  expect(text).not.toContain("127.0.0.1");
});

test("the example application's policy is what its contract exports", async () => {
  const { stale } = await exportPolicy("examples/tickets/decguard.yaml", {
    output: "examples/router-app/policy.json",
    check: true,
  });
  expect(stale).toBe(false);
});
