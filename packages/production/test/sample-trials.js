// Seeded trials of `decguard sample` on a log whose outcomes are all known. tools/bench/sample.js runs them in full.
import {
  CATALOGUE,
  CONFIDENCE,
  Estimates,
  partsFor,
  randomStream,
  SampleEstimates,
  Scorecard,
  sumOf,
  wilsonInterval,
} from "@decguard/metrics/internal";
import { Draw, picksAmong } from "@decguard/production/internal";

const LEVEL = 0.95;

/** A yes/no model that is right about 93% of the time, mostly very sure, and somewhat too sure. */
export function generatedLog(size) {
  const random = randomStream("log");
  return Array.from({ length: size }, (_, id) => {
    const doubt = 0.5 * random.next() ** 8;
    const selected = random.int(2);
    const correct = random.next() >= 0.003 + 1.15 * doubt;
    const distribution = selected === 0 ? [1 - doubt, doubt] : [doubt, 1 - doubt];
    return { id, distribution, confidence: 1 - doubt, selected, truth: correct ? selected : 1 - selected, correct };
  });
}

/** The same log with this share of the answers of confidence 0.9 or more made wrong. */
export function withConfidentErrors(log, share) {
  const random = randomStream("errors");
  return log.map((record) => {
    if (record.confidence < 0.9 || random.next() >= share) return record;
    return { ...record, truth: (record.selected + 1) % record.distribution.length, correct: false };
  });
}

function scorecardOf(records, metrics) {
  const labels = records[0].distribution.length;
  const scoring = { type: "choice", labels, bins: 10, confidenceThreshold: null, histograms: false };
  const entries = metrics.map((name) => CATALOGUE[name]);
  const card = new Scorecard(scoring, [CONFIDENCE, ...partsFor(entries, scoring)]);
  for (const record of records) card.add(record);
  return card;
}

/** For each metric, and for accuracy in a segment of a tenth of the log: the bias, the coverage and the width. */
export function simulate(log, { size, trials, metrics }) {
  const byId = new Map(log.map((record) => [String(record.id), record]));
  const inSegment = ({ id }) => Number(id) % 10 === 0;
  const whole = scorecardOf(log, metrics);
  const questions = metrics.map((name) => ({ name, metric: CATALOGUE[name], card: whole, has: () => true }));
  const segment = scorecardOf(log.filter(inSegment), ["accuracy"]);
  questions.push({ name: "segment accuracy", metric: CATALOGUE.accuracy, card: segment, has: inSegment });

  const samples = Array.from({ length: trials }, (_, seed) => {
    const settings = { size, seed, uniform: false };
    const draw = new Draw(settings);
    for (const record of log) draw.offer(record);
    return picksAmong(draw.leaders(), whole, settings).map(({ id, weight }) => ({ ...byId.get(id), weight }));
  });
  return Object.fromEntries(questions.map((question) => [question.name, figuresOf(question, samples, size)]));
}

function figuresOf({ name, metric, card, has }, samples, size) {
  const label = metric.perLabel ? 0 : undefined;
  const truth = new Estimates(card, LEVEL).of(metric, label).value;
  const estimates = samples.map((drawn) =>
    new SampleEstimates(card, drawn.filter(has), { confidenceLevel: LEVEL, isFromThese: true }).of(metric, label),
  );
  const mean = (term) => sumOf(estimates.map(term)) / estimates.length;
  const short = (value) => Number(value.toFixed(4));
  const figures = {
    truth: short(truth),
    bias: short(mean(({ value }) => value - truth)),
    coverage: short(mean(({ interval }) => Number(interval[0] <= truth && truth <= interval[1]))),
    width: short(mean(({ interval }) => interval[1] - interval[0])),
  };
  if (name !== "accuracy") return figures;
  // The number of uniform labels, drawn without replacement, that would have the same mean squared error.
  const squaredError = mean(({ value }) => (value - truth) ** 2);
  const worth = Math.round(1 / (squaredError / (truth * (1 - truth)) + 1 / card.rows));
  const [low, high] = wilsonInterval(truth * size, size, LEVEL);
  return { ...figures, uniformWidth: short(high - low), worth };
}
