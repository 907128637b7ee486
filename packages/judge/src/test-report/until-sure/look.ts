import { DecGuardError } from "@decguard/contracts";
import { listOf, quote } from "@decguard/contracts/internal";
import { CATALOGUE, Forecasts, partsFor, Scorecard } from "@decguard/metrics/internal";
import { counted, whole } from "@decguard/metrics/internal/figures";
import type { Check } from "../../documents/check.js";
import type { EarlyStop } from "../../documents/early-stop.js";
import type { CaseResult } from "../../documents/test-report.js";
import { isUndecided } from "../../gates/forecast-check.js";
import { failure, warning } from "../../gates/plain-checks.js";
import { Segments } from "../../runs/segments.js";
import { type GoldenSettings, goldenChecks } from "../golden-gates.js";
import { countCases, type MeasureSettings, scoringOf } from "../measure.js";
import { looksBefore } from "./schedule.js";
import { countBounded, setGates } from "./set-gates.js";

type Settings = GoldenSettings & MeasureSettings;

/** What the cases asked so far say of the full run. */
interface Look {
  /** The golden checks. Where the run may not stop, one more says so, and keeps its report from passing. */
  checks: Check[];
  /** Why the run may not stop here, if it may not. */
  doubt: string | undefined;
}

/**
 * Judges the first cases of a run's seeded order. The run stops by this function, and its report is judged and verified
 * by it, so they agree. Nothing here depends on the order of `results`.
 *
 * The risk, 1 − `confidence_level`, is divided equally over every look and every bounded value. The bounds thus hold
 * at all looks together, and so also at the one at which the run stops, whatever made it stop. That is why a stopped
 * run can be judged again under other gates.
 */
export function lookAt(results: readonly CaseResult[], fullRun: EarlyStop, settings: Settings): Look {
  const { bounded, ...forecasts } = forecastsOf(results, fullRun, settings);
  const checks = goldenChecks({ ...forecasts, metrics: { counts: countCases(results) } }, settings);
  const isSurelyBroken = checks.some(({ status, certainty }) => status === "fail" && certainty !== "counted");
  const open = checks.filter(isUndecided);
  if (isSurelyBroken || (bounded > 0 && open.length === 0)) return { checks, doubt: undefined };

  const names = listOf([...new Set(open.map(({ gate }) => gate))], 3);
  const doubt =
    open.length > 0
      ? `${casesAsked(results, fullRun)} do not decide ${names}`
      : `no gate is set on an estimate, and ${casesAsked(results, fullRun)} do not speak for the counts of the rest`;
  const onlyWarnings = bounded > 0 && open.every(({ level }) => level === "warning");
  const unsure = (onlyWarnings ? warning : failure)("until_sure", `${doubt}; test again`);
  return { checks: [...checks, unsure], doubt };
}

/** `312 of 10,000 cases` */
export function casesAsked(results: readonly CaseResult[], { of }: EarlyStop): string {
  return `${whole(results.length)} of ${counted(of, "case")}`;
}

function forecastsOf(results: readonly CaseResult[], fullRun: EarlyStop, settings: Settings) {
  const { confidence_level: confidenceLevel, min_segment_size: minSize, segment_by: keys } = settings.evaluation;
  const gates = setGates(settings);
  const { scoring, score } = scoringOf(settings);
  const parts = partsFor([CATALOGUE.accuracy, ...gates.map(({ metric }) => metric)], scoring);
  const card = new Scorecard(scoring, parts);

  // Every segment of the full run is opened, since one that no case has been asked of is undecided, and not absent.
  const sizes = gates.some(({ bySegment }) => bySegment) ? keys.map((key) => sizesOf(key, fullRun)) : [];
  const bySegment = new Segments(sizes, () => ({ total: 0, card: new Scorecard(scoring, parts) }));
  for (const { key, sizes: byValue } of sizes) {
    for (const [value, size] of byValue) bySegment.tallyOf(key, value).total += size;
  }
  for (const result of results) {
    const row = score(result);
    card.add(row);
    for (const segment of bySegment.talliesOf(result)) segment.card.add(row);
  }

  const groups = bySegment.groups();
  const bounded = countBounded(gates, groups.filter(({ tally }) => tally.total >= minSize).length);
  const risk = (1 - confidenceLevel) / (looksBefore(fullRun.of).length * Math.max(bounded, 1));
  return {
    bounded,
    overall: new Forecasts(card, { confidenceLevel, risk, total: fullRun.of, fewestRows: 0 }),
    segments: groups.map(({ tally, ...group }) => ({
      ...group,
      tally: new Forecasts(tally.card, { confidenceLevel, risk, total: tally.total, fewestRows: minSize }),
    })),
  };
}

function sizesOf(key: string, { segments }: EarlyStop) {
  const known = segments.find((sizes) => sizes.key === key);
  if (known) return known;
  const unknown = `the segments of ${quote(key)} among the cases that it did not ask`;
  throw new DecGuardError("report", `the run stopped early, and does not know ${unknown}; test again`);
}
