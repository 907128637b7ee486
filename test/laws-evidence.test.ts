import { gatesIn, randomStream } from "@decguard/metrics/internal";
import { CallableBackend, runCheck, runDiff, runTest } from "@decguard/sdk";
import { expect, test } from "vitest";
import { folder, jsonLines } from "./support/folder.js";
import { view } from "./support/models.js";
import { DECISIONS, POLICY, predictions } from "./support/predictions.js";

// Less evidence never helps: blanking labels, answers or fields never turns a FAIL into a PASS that is silent about it.

const ROUNDS = 60;

/** Each command, the maps that hold its gates, and what can be blanked in its rows. */
const COMMANDS = {
  test: {
    maps: { requirements: "test", segment_requirements: "test" },
    blanks: ["expected", "answer", "metadata", "cost"],
    run: (contract, rows) => testOf(contract, rows),
  },
  diff: {
    maps: { regression: "diff" },
    blanks: ["expected", "answer", "case", "cost"],
    run: async (contract, rows, baseline) =>
      runDiff(await testOf(contract, baseline), await testOf(contract, rows), { contract }),
  },
  check: {
    maps: { "production.requirements": "check", "production.segment_requirements": "check" },
    blanks: ["expected", "action", "metadata", "cost"],
    run: (contract, rows) => runCheck(contract, { dataset: logOf(rows) }),
  },
  "check against a baseline": {
    maps: { "production.requirements": "drift" },
    blanks: ["expected", "action", "cost"],
    run: (contract, rows, baseline) => runCheck(contract, { dataset: logOf(rows), baseline: logOf(baseline) }),
  },
};

function testOf(contract, rows) {
  const present = rows.filter((row) => row.case);
  const backend = new CallableBackend(({ caseId }) => {
    const { answer, cost } = rows[Number(caseId)];
    if (!answer) throw new Error("no answer");
    return { probabilities: answer, metadata: { usage: { cost } } };
  });
  return runTest(contract, {
    backend,
    dataset: present.map(({ id, expected, metadata }) => ({ id, input: id, expected, metadata })),
  });
}

function logOf(rows) {
  const records = rows.map(({ answer, expected, action, cost, metadata }) => ({
    probabilities: answer,
    outcome: expected,
    action,
    cost,
    metadata,
  }));
  return folder({ "log.jsonl": jsonLines(records) })("log.jsonl");
}

function rowsOf(decision, count, noise) {
  return predictions(decision, { count, noise }).log.map(
    ({ probabilities, selected, outcome, action, cost, metadata }, n) => ({
      id: String(n),
      case: true,
      answer: probabilities,
      expected: outcome,
      wrong: selected !== outcome,
      action,
      cost,
      metadata,
    }),
  );
}

function contractWith(decision, map, gate, limit) {
  const contract = {
    schema_version: "0.1",
    decision,
    backends: { large: { provider: "mock" } },
    policy: POLICY,
    evaluation: { confidence_threshold: 0.7, segment_by: ["channel"] },
    // Errors are allowed, or every blanked answer would fail the run by itself.
    requirements: { max_error_rate: 1 },
    regression: { max_error_rate_increase: 1 },
    production: { segments: ["channel"] },
  };
  const limits = map
    .split(".")
    .reduce((section, key) => Object.assign(section, { [key]: section[key] ?? {} })[key], contract);
  limits[gate] = limit;
  return contract;
}

test.each(Object.entries(COMMANDS))("in %s", async (name, { maps, blanks, run }) => {
  let helped = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const random = randomStream("less evidence", name, round);
    const decision = random.pick(Object.values(DECISIONS));
    const [map, use] = random.pick(Object.entries(maps));
    const { gate } = random.pick(
      gatesIn(use).filter(
        ({ metric: { needs } }) =>
          (needs.type ?? decision.type) === decision.type && !["latency", "nothing"].includes(needs.rows),
      ),
    );
    const count = 30 + random.int(90);
    const [baseline, rows] = [rowsOf(decision, count, 0), rowsOf(decision, count, 2)];

    // The limit is put just past the worst value, so that the whole evidence fails it.
    const isMinimum = gate.startsWith("min_");
    const probe = await run(contractWith(decision, map, gate, isMinimum ? 1 : 0), rows, baseline);
    const values = probe.checks.flatMap((check) => (check.gate.endsWith(gate) ? (check.value ?? []) : []));
    const limit = isMinimum ? Math.min(...values) + 1e-6 : Math.max(...values) - 1e-6;
    if (!(limit > 0 && limit < 1)) continue;
    const contract = contractWith(decision, map, gate, limit);
    expect((await run(contract, rows, baseline)).status, `${round}: ${gate}`).toBe("fail");

    const field = random.pick(blanks);
    const share = random.pick([0.1, 0.5, 0.9]);
    const isBlanked = (row, n) => n > 0 && (row.wrong || round % 2 === 0) && random.next() < share;
    const less = await run(
      contract,
      rows.map((row, n) => (isBlanked(row, n) ? { ...row, [field]: undefined } : row)),
      baseline,
    );
    if (less.status !== "pass") continue;
    helped++;
    const gateLines = (await view(less)).split("\n").filter((line) => line.includes(gate));
    expect(gateLines.join("\n"), `${round}: ${gate} without ${field}`).toMatch(
      / [\d,]+ of [\d,]+ (case|record)s|=<missing>\]/,
    );
  }
  // The law says nothing unless blanking did turn some failures into passes.
  expect(helped).toBeGreaterThanOrEqual(3);
});
