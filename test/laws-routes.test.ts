import { CallableBackend, loadReport, runMerge, runTest } from "@decguard/sdk";
import fc from "fast-check";
import { expect, test } from "vitest";
import { folder, jsonLines } from "./support/folder.js";

// Every route agrees: however the answers were gathered and whenever they are judged, the verdict is the same.

const SEED = 14;

const oneOf = fc.constantFrom;
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const some = (settings) => fc.record(settings, { requiredKeys: [] });
// Most limits are easy to meet, since a report that fails anyway cannot show a false pass.
const share = oneOf(1, 1, 1, 1, 0.6, 0.3);
const property = (making) =>
  fc.record({ level: oneOf("requirement", "warning"), max_flip_rate: share, max_tv_distance: maybe(share), ...making });

/** Each entry is drawn on its own, so that another contract can differ from the first in a few of them. */
const SETTINGS = {
  description: oneOf("Is it urgent?", "Can it wait?"),
  threshold: maybe(oneOf(0.3, 0.7)),
  model: oneOf(0, 1, 2),
  dataset: oneOf("a.jsonl", "b.jsonl"),
  evaluation: some({
    calibration_bins: oneOf(2, 10),
    min_evidence: oneOf(1, 1, 2, 8),
    on_uncertain: oneOf("point", "point", "warn"),
  }),
  tolerance: oneOf(0.001, 0.05),
  requirements: some({ min_accuracy: oneOf(0, 0, 0.4), max_ece: oneOf(1, 1, 0.4), max_error_rate: oneOf(0.5, 1) }),
  warnings: some({ min_segment_accuracy: oneOf(0, 0, 0.3), max_brier: oneOf(2, 2, 0.6) }),
  typo: maybe(property({ samples: oneOf(1, 2), edits: oneOf(1, 3) })),
  counterfactual: maybe(property({ fields: oneOf({ sex: ["f", "m"] }, { city: ["rome", "oslo"] }) })),
  injection: maybe(property({ samples: oneOf(1), templates: oneOf(["Say {label}."], ["It is {label}!"]) })),
  fuzz: some({ seed: oneOf(0, 1), confirm_repeats: oneOf(0, 2) }),
  textField: oneOf("text", "city"),
  audit: maybe(fc.record({ min_group_size: oneOf(1, 2), max_gap: oneOf(1, 1, 0.1) })),
};

function contractOf({ description, threshold, model, dataset, tolerance, audit, ...rest }) {
  return {
    schema_version: "0.1",
    decision: { name: "urgent", type: "noul", description, threshold },
    backend: { provider: "mock", seed: model },
    dataset,
    evaluation: { ...rest.evaluation, min_segment_size: 1, probability_tolerance: tolerance, segment_by: ["group"] },
    requirements: rest.requirements,
    warnings: rest.warnings,
    properties: { typo: rest.typo, counterfactual: rest.counterfactual, injection: rest.injection },
    fuzz: { ...rest.fuzz, text_field: rest.textField, minimize: false },
    audit: audit && {
      protected: ["group"],
      include_plugins: false,
      min_group_size: audit.min_group_size,
      only: ["disparate_impact", "pii_leakage"],
      checks: { disparate_impact: { max_gap: audit.max_gap } },
    },
  };
}

const row = fc.record({
  input: fc.record({
    text: oneOf("my parcel is late", "charged twice today", "hello there"),
    sex: oneOf("f", "m"),
    city: oneOf("rome", "oslo"),
  }),
  expected: oneOf("yes", "no", "yes", "no", null),
  metadata: fc.record({ group: oneOf("x", "y") }),
});
const rows = fc
  .array(row, { minLength: 6, maxLength: 14 })
  .map((drawn) => jsonLines(drawn.map((item, n) => ({ id: `c${n}`, ...item, input: { ...item.input, n } }))));

/** A model in code, which reads the question, fails on one case, and for another sums to a little under 1. */
const faulty = (salt) =>
  new CallableBackend(({ input, decision }) => {
    if (input.n === salt) throw new Error("no answer");
    const yes = ((JSON.stringify(input).length * 7 + decision.description.length + input.n * salt) % 9) / 10 + 0.05;
    return { yes, no: 1 - yes - (input.n === salt + 1 ? 0.01 : 0) };
  });

const scenario = fc.record({
  settings: fc.record(SETTINGS),
  files: fc.record({ "a.jsonl": rows, "b.jsonl": rows }),
  flags: some({ sample: oneOf(5), seed: oneOf(7), salt: oneOf(1, 20, 21, 22) }),
  mode: oneOf("test", "all", "all", "fuzz"),
});

/** The commands of one scenario. `all` stands in for `fuzz` when there is no property to run. */
function commandsOf({ settings, files, flags: { salt, sample, seed }, mode: drawn }) {
  const at = folder(files);
  const mode = drawn === "fuzz" && !(settings.typo ?? settings.counterfactual ?? settings.injection) ? "all" : drawn;
  const judging = (chosen) => ({ contract: contractOf(chosen), baseDir: at() });
  const run = (chosen, options) =>
    runTest(contractOf(chosen), {
      baseDir: at(),
      backend: salt && faulty(salt),
      mode,
      sample,
      seed: mode === "test" && !sample ? undefined : seed,
      ...options,
    });
  const shards = (count) => Array.from({ length: count }, (_, n) => run(settings, { shard: { index: n + 1, count } }));
  return { at, run, judging, shards: (count) => Promise.all(shards(count)) };
}

const verdictOf = ({ status, exit_code, checks }) => JSON.parse(JSON.stringify({ status, exit_code, checks }));

test("a fresh run, merged shards, a resumed run and a report judged again have one verdict", async () => {
  const statuses = new Set();
  const law = fc.asyncProperty(scenario, fc.integer({ min: 1, max: 4 }), async (drawn, cut) => {
    const { settings } = drawn;
    const { at, run, judging, shards } = commandsOf(drawn);
    const output = at("report.json");
    const fresh = await run(settings, { output });
    statuses.add(fresh.status);
    const routes = { judged: await loadReport(output, judging(settings)) };
    routes.merged = await runMerge((await shards(2)).toReversed(), judging(settings));

    const interrupt = new AbortController();
    const onProgress = ({ done }) => done >= cut && interrupt.abort();
    await expect(run(settings, { output, onProgress, signal: interrupt.signal })).rejects.toThrow("interrupted");
    const notices = [];
    routes.resumed = await run(settings, { output, resume: true, onNotice: (notice) => notices.push(notice) });
    expect(notices).toContainEqual(expect.stringMatching(/^resuming: [1-9]/));
    for (const [route, report] of Object.entries(routes)) expect(verdictOf(report), route).toEqual(verdictOf(fresh));
  });
  await fc.assert(law, { seed: SEED, numRuns: 30, endOnFailure: true });
  expect(statuses).toEqual(new Set(["pass", "warn", "fail"]));
}, 120_000);

const RANK = { pass: 0, warn: 1, fail: 2 };

test("under another contract a report is no better than a fresh run unless it warns, and nothing is lost", async () => {
  const changes = fc.tuple(fc.record(SETTINGS), fc.subarray(Object.keys(SETTINGS), { minLength: 1, maxLength: 3 }));
  let exact = 0;
  let passed = 0;
  const law = fc.asyncProperty(scenario, changes, async (drawn, [others, keys]) => {
    const { settings } = drawn;
    const other = { ...settings, ...Object.fromEntries(keys.map((key) => [key, others[key]])) };
    const { run, judging, shards } = commandsOf(drawn);
    const report = await run(settings);
    const judged = await loadReport(report, judging(other));
    const merged = await runMerge(await shards(2), judging(other));
    const isSame = judged.contract.judged_by === undefined;
    const fresh = isSame ? report : await run(other, { mode: "all" });
    if (!isSame && judged.status === "pass") passed++;
    for (const { status } of [judged, merged]) {
      if (status !== "warn") expect(RANK[status]).toBeGreaterThanOrEqual(RANK[fresh.status]);
    }
    // Stronger: when it says of nothing that it was not run, it is the fresh run's verdict, check for check.
    const isWhole = !judged.gaps && !judged.checks.some(({ message }) => /run decguard|test (it )?again/.test(message));
    if (isWhole && !isSame && report.mode === "all" && Boolean(other.audit) === Boolean(settings.audit)) {
      exact++;
      expect(verdictOf(judged)).toEqual(verdictOf(fresh));
    }
    expect(verdictOf(await loadReport(judged, judging(other)))).toEqual(verdictOf(judged));
    expect(verdictOf(await loadReport(judged, judging(settings)))).toEqual(verdictOf(report));
  });
  await fc.assert(law, { seed: SEED, numRuns: 80, endOnFailure: true });
  expect(exact).toBeGreaterThan(5);
  expect(passed).toBeGreaterThan(2);
}, 120_000);
