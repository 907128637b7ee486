import { differenceInterval, randomStream, wilsonInterval } from "@decguard/metrics/internal";
import { describe, expect, test } from "vitest";
import { pairedRateInterval } from "../src/intervals/rates.js";
import { percentileInterval } from "../src/percentiles.js";
import { answer, normal, simulatedCase } from "./models.js";
import { compared, measured, scored } from "./scoring.js";

const RUNS = 200;
const POPULATION = 40_000;

const MODELS = [
  { name: "calibrated yes/no", type: "noul", priors: [1, 1], skill: 1 },
  { name: "rare positives", type: "noul", priors: [1, 15], skill: 1.5 },
  { name: "overconfident choice", type: "choice", priors: [8, 4, 2, 1, 1, 1], skill: 1.5, sharpness: 3 },
  { name: "nearly perfect choice", type: "choice", priors: [1, 1, 1], skill: 3.5 },
  { name: "underconfident score", type: "score", priors: [1, 3, 3, 1], skill: 1.5, sharpness: 0.5 },
];

/** Cases with the answers of the model and of a noisy twin. */
function population(model) {
  const random = randomStream("population", model.name);
  return Array.from({ length: POPULATION }, () => {
    const { expected, logits } = simulatedCase(random, model);
    return { expected, plain: answer(random, logits, model), noisy: answer(random, logits, { ...model, noise: 1 }) };
  });
}

function share(name, runs, happens) {
  const random = randomStream("runs", name);
  const counts = new Map();
  const seen = new Map();
  for (let run = 0; run < runs; run++) {
    for (const [key, happened] of Object.entries(happens(random))) {
      counts.set(key, (counts.get(key) ?? 0) + Number(happened));
      seen.set(key, (seen.get(key) ?? 0) + 1);
    }
  }
  return Object.fromEntries([...counts].map(([key, count]) => [key, count / seen.get(key)]));
}

function covers(intervals, truth) {
  const inside = ([name, [low, high]]) => [name, low <= truth(name) && truth(name) <= (high ?? Infinity)];
  return Object.fromEntries(Object.entries(intervals).map(inside));
}

/** Accuracy's intervals have no margin over 95%, which so few runs cannot tell from 93%: see the test of rates. */
function expectCoverage({ accuracy: _, ...shares }, metrics) {
  expect(Object.keys(shares).length).toBeGreaterThanOrEqual(metrics);
  for (const [name, coverage] of Object.entries(shares)) expect.soft(coverage, name).toBeGreaterThanOrEqual(0.93);
}

describe.each(MODELS)("$name", (model) => {
  const options = { labels: model.priors.length, type: model.type, bins: 10 };
  const cases = population(model);
  const sample = (random, n) => Array.from({ length: n }, () => random.pick(cases));
  const tally = (some, run) =>
    measured(
      options,
      some.map((row) => scored(row[run], row.expected)),
    );
  const paired = (some, ...runs) =>
    compared(
      options,
      some.map((row) => runs.map((run) => scored(row[run], row.expected))),
    );
  const truthOf = (run) => tally(cases, run).values;
  const plain = truthOf("plain");
  const noisy = truthOf("noisy");

  test.each([20, 500])("intervals cover the truth at %i cases", (n) => {
    const shares = share(`${model.name} ${n}`, RUNS, (random) =>
      covers(tally(sample(random, n), "plain").intervals, (name) => plain[name]),
    );
    expectCoverage(shares, 4);
  });

  test.each([20, 500])("paired intervals cover the true change at %i cases", (n) => {
    const shares = share(`paired ${model.name} ${n}`, RUNS, (random) =>
      covers(paired(sample(random, n), "plain", "noisy").intervals, (name) => noisy[name] - plain[name]),
    );
    expectCoverage(shares, 4);
  });
});

test.each([20, 500])("percentile intervals cover the truth at %i cases", (n) => {
  const truth = { p50: 1, p95: Math.exp(1.6448536269514722) };
  const shares = share(`percentiles ${n}`, 1000, (random) => {
    const sorted = Float64Array.from({ length: n }, () => Math.exp(normal(random))).sort();
    const intervals = { p50: percentileInterval(sorted, 0.5, 0.95), p95: percentileInterval(sorted, 0.95, 0.95) };
    return covers(intervals, (name) => truth[name]);
  });
  expectCoverage(shares, 2);
});

test.each([20, 500])("intervals of rates cover the truth at %i cases", (n) => {
  const shares = share(`rates ${n}`, 5000, (random) => {
    const count = (trials, rate) => Array.from({ length: trials }).filter(() => random.next() < rate).length;
    const [p, q] = [0.5 + random.next() / 2, 0.5 + random.next() / 2];
    const [first, second] = [count(n, p), count(n, q)];
    // The first run's right answers turn wrong at 1 − q, and its wrong ones turn right half of the time.
    const rate = (events) => ({ value: events / n, interval: wilsonInterval(events, n, 0.95) });
    const intervals = {
      wilson: wilsonInterval(first, n, 0.95),
      difference: differenceInterval(rate(first), rate(second)),
      paired: pairedRateInterval(count(n - first, 0.5), count(first, 1 - q), n, 0.95),
    };
    return covers(intervals, (name) => ({ wilson: p, difference: p - q, paired: (1 - p) / 2 - p * (1 - q) })[name]);
  });
  expectCoverage(shares, 3);
});

test.each([20, 200])("two runs of one noisy model are seldom called different at %i cases", (n) => {
  const shares = share(`same ${n}`, 500, (random) => {
    const pairs = Array.from({ length: n }, () => {
      const { expected, logits } = simulatedCase(random, { priors: [1, 1, 1], skill: 1.5 });
      return [1, 2].map(() => scored(answer(random, logits, { noise: 1 }), expected));
    });
    const { correctness, intervals } = compared({ labels: 3, type: "choice" }, pairs);
    return { mcnemar: correctness.mcnemarP >= 0.05, ...covers(intervals, () => 0) };
  });
  expect(Object.keys(shares)).toHaveLength(8);
  for (const [name, alike] of Object.entries(shares)) expect.soft(1 - alike, name).toBeLessThan(0.06);
});
