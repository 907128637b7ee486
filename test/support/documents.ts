import {
  CallableBackend,
  runAudit,
  runCalibrate,
  runCheck,
  runCompare,
  runDecision,
  runDiff,
  runReplay,
  runTest,
  runThreshold,
} from "@decguard/sdk";
import { folder, jsonLines } from "./folder.js";
import { leaning } from "./models.js";

/** One document of every kind, in which `text` is part of an input, an id, a label and a metadata value. */
export async function everyDocument(text = "plain") {
  const labels = ["billing", "shipping", `other ${text}`.trim()];
  const contract = {
    schema_version: "0.1",
    decision: { name: "team", type: "choice", options: labels },
    evaluation: { confidence_threshold: 0.5, segment_by: ["locale"], min_segment_size: 1 },
    requirements: { min_accuracy: 0.9, min_recall: 0.9, min_segment_accuracy: 0.9 },
    properties: {
      letter_case: { styles: ["upper"], max_flip_rate: 0 },
      option_order: { samples: 1, max_tv_distance: 0.1 },
    },
    fuzz: { max_minimized: 1 },
    policy: { routes: [{ when: { confidence_gte: 0.8 }, action: "accept" }, { action: "abstain" }] },
    production: {
      segments: ["locale"],
      window: "day",
      requirements: { max_accuracy_drop: 0.1 },
      segment_requirements: { min_accuracy: 0.9 },
    },
    audit: {
      protected: ["locale"],
      min_group_size: 2,
      include_plugins: false,
      only: ["disparate_impact", "pii_leakage"],
    },
  };
  const dataset = Array.from({ length: 6 }, (_, n) => ({
    id: `t${n} ${text}`,
    input: `${text} the ${["charge", "parcel", "crash"][n % 3]} ${n}`,
    expected: labels[n === 0 ? 2 : n % 3],
    metadata: { locale: n % 2 ? "en" : text },
  }));
  const model = (words) =>
    new CallableBackend(({ input, decision }) => {
      if (input.endsWith("5")) throw new Error(`cannot read ${text}`);
      const position = Math.max(
        0,
        words.findIndex((word) => input.includes(word)),
      );
      return {
        probabilities: leaning(decision.labels[decision.positions.indexOf(position)], 0.9, decision.labels),
        modelVersion: text,
      };
    });
  const good = () => model(["charge", "parcel", "crash"]);

  const records = dataset.map(({ expected, metadata }, n) => ({
    probabilities: leaning(labels[n % 3], 0.9, labels),
    outcome: expected,
    timestamp: `2026-03-0${1 + (n % 2)}T09:00:00Z`,
    metadata,
  }));
  const rows = dataset.map(({ expected, metadata, input }, n) => ({
    truth: expected,
    guess: labels[n % 3],
    input,
    ...metadata,
  }));
  const at = folder({
    "log.jsonl": jsonLines(records),
    "table.jsonl": jsonLines(rows),
    "audit.json": { audit: contract.audit },
  });

  const test = await runTest(contract, { mode: "all", dataset, backend: good() });
  const worse = await runTest(contract, { dataset, backend: model(["parcel", "none", "charge"]) });
  return {
    test,
    shard: await runTest(contract, { dataset, backend: good(), shard: { index: 1, count: 1 } }),
    diff: await runDiff(test, worse, {
      contract: {
        ...contract,
        regression: { max_accuracy_drop: 0.1, max_segment_accuracy_drop: 0.1, min_segment_size: 1 },
      },
    }),
    compare: await runCompare([worse, test], { maxError: 0.9, contract }),
    replay: await runReplay(test, { contract, backend: good() }),
    check: await runCheck(contract, { dataset: at("log.jsonl"), baseline: test }),
    partial: await runCheck(contract, { dataset: at("log.jsonl"), partial: true }),
    audit: await runAudit(at("table.jsonl"), { config: at("audit.json"), target: "truth", prediction: "guess" }),
    threshold: await runThreshold(test, { maxError: 0.9, selectedIn: labels }),
    calibrate: await runCalibrate(test),
    run: await runDecision(contract, `${text} crash`, { backend: good() }),
  };
}
