import { answerOf } from "@decguard/backends/internal";
import { itemAt } from "@decguard/contracts/internal";
import type { TestMetrics, TestReport } from "@decguard/judge/internal";
import { holds, wilsonInterval } from "@decguard/metrics/internal";
import type { CaseLink, PageSection } from "../page.js";
import { drawn } from "../sections/arrange.js";
import type { Reliability, RiskPoint } from "./widgets.js";

interface Calibrated {
  contract: { labels: readonly string[] };
  evaluation: { confidence_level: number };
  metrics: { calibration: Pick<TestMetrics["calibration"], "reliability" | "positive_reliability"> };
}

/** The bins of the selected label's confidence, or those of P(positive). */
export type BinFacet = "bin" | "score_bin";

/** The chart of the selected label's confidence and, for a yes/no decision, that of P(positive). */
export function reliabilitySections(
  { contract, evaluation, metrics }: Calibrated,
  linkTo?: (facet: BinFacet, bin: number) => CaseLink | undefined,
): PageSection[] {
  const { reliability, positive_reliability = [] } = metrics.calibration;
  const level = evaluation.confidence_level;
  const ofScore = scoreChart(itemAt(contract.labels, 0));
  return [
    ...reliabilityChart(reliability, CONFIDENCE_CHART, level, (bin) => linkTo?.("bin", bin)),
    ...reliabilityChart(positive_reliability, ofScore, level, (bin) => linkTo?.("score_bin", bin)),
  ];
}

type ChartWords = Pick<PageSection, "title" | "lead"> & Pick<Reliability, "axes">;

export const CONFIDENCE_CHART: ChartWords = {
  title: "Reliability",
  lead: "How often answers of each confidence are right. Below the diagonal, the model is too sure of itself.",
  axes: { stated: "confidence", observed: "accuracy" },
};

export const scoreChart = (positive: string): ChartWords => ({
  title: "Reliability of the score",
  lead: `How often the truth is ${positive} at each P(${positive}). Below the diagonal, the scores are too high.`,
  axes: { stated: "P(positive)", observed: "share of positives" },
});

export function reliabilityChart(
  stored: TestMetrics["calibration"]["reliability"],
  { axes, title, lead }: ChartWords,
  level: number,
  linkTo?: (bin: number) => CaseLink | undefined,
): PageSection[] {
  const bins = stored.flatMap(({ lower, upper, count, mean_confidence: confidence, accuracy }, bin) => {
    if (confidence === null || accuracy === null) return [];
    const interval = wilsonInterval(accuracy * count, count, level);
    return interval
      ? { lower, upper, count: Math.round(count), confidence, accuracy, interval, cases: linkTo?.(bin) }
      : [];
  });
  const hint = bins.some(({ cases }) => cases) ? " A bar leads to its cases." : "";
  return bins.length === 0
    ? []
    : [{ title, lead: lead + hint, half: true, blocks: [drawn({ kind: "reliability", bins, axes })] }];
}

export function riskSection({ results, evaluation, metrics }: TestReport): PageSection[] {
  if (metrics.classification.accuracy === null) return [];
  const answers = results
    .flatMap((row) => {
      const { selected, confidence = null } = answerOf(row) ?? {};
      return confidence === null ? [] : { confidence, scored: row.expected !== null, right: selected === row.expected };
    })
    .sort((a, b) => b.confidence - a.confidence);
  if (answers.length === 0) return [];
  // A model that is nearly always sure needs finer stops.
  const stops = itemAt(answers, Math.floor(answers.length / 4)).confidence > 0.99 ? 1000 : 100;
  const lowest = Math.floor(itemAt(answers, answers.length - 1).confidence * 10) / 10;
  const start = evaluation.confidence_threshold ?? lowest;
  const grid = Array.from({ length: stops + 1 }, (_, stop) => stop / stops);
  const first = Math.min(lowest, Math.floor(start * 10) / 10, 0.9);
  const thresholds = [...new Set([start, ...grid.filter((stop) => stop >= first)])];

  // The thresholds are visited from the highest down, so each adds to the counts of the one before.
  const counts = { accepted: 0, scored: 0, wrong: 0 };
  const pointAt = (threshold: number): RiskPoint => {
    for (let next = answers[counts.accepted]; next && holds(next.confidence, ">=", threshold); ) {
      counts.scored += Number(next.scored);
      counts.wrong += Number(next.scored && !next.right);
      next = answers[++counts.accepted];
    }
    return { threshold, ...counts };
  };
  const points = thresholds
    .sort((a, b) => b - a)
    .map(pointAt)
    .reverse();
  const lead = "Accepting only confident answers lowers the error among them, and leaves more cases to someone else.";
  const chart = drawn({ kind: "risk", decided: answers.length, points, step: 1 / stops, start });
  return [{ title: "Risk against coverage", lead, half: true, blocks: [chart] }];
}
