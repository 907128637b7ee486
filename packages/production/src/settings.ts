import { DecGuardError, type DecisionType } from "@decguard/contracts";
import {
  type Answering,
  answersUnlessDefault,
  type Evaluation,
  type JudgedDecision,
  optionName,
  type Production,
  quote,
  thresholdField,
} from "@decguard/contracts/internal";
import type { Scoring } from "@decguard/metrics/internal";
import { HOUR, parseClockTime, parseTimestamp, type Window } from "./records/time.js";
import { zoneNamed } from "./records/zone.js";

/** The parts of a contract that decide how records are read and counted. */
export interface ProductionContract {
  decision: JudgedDecision;
  evaluation: Pick<Evaluation, "calibration_bins" | "confidence_threshold" | "probability_tolerance">;
  production: Omit<Production, "min_segment_size">;
}

/** What tallies were counted under. Only those with equal settings add up. */
export interface TallySettings extends Answering {
  decision: { name: string; type: DecisionType; labels: string[]; threshold?: number | undefined };
  calibration_bins: number;
  confidence_threshold: number | null;
  probability_tolerance: number;
  segments: string[];
  window: Window | null;
  /** In UTC. A record at `since` is kept and one at `until` is not, so ranges that touch share none. */
  since: string | null;
  until: string | null;
}

export interface TimeRange {
  /** A timestamp, or a date, which means its first instant in `production.timezone`, or else in UTC. */
  since?: string | undefined;
  until?: string | undefined;
}

export function settingsOf(contract: ProductionContract, range: TimeRange = {}): TallySettings {
  const { decision, evaluation, production } = contract;
  const since = instant("since", range.since, production.timezone);
  const until = instant("until", range.until, production.timezone);
  if (since !== null && until !== null && since >= until) {
    const advice = `${optionName("until")} is the first instant that is left out, so for one day give the next day`;
    throw new DecGuardError(
      "usage",
      `${optionName("since")} ${range.since} is not before ${optionName("until")} ${range.until}; ${advice}`,
    );
  }
  return {
    decision: countedDecision(decision),
    ...answersUnlessDefault(production),
    calibration_bins: evaluation.calibration_bins,
    confidence_threshold: evaluation.confidence_threshold ?? null,
    probability_tolerance: evaluation.probability_tolerance,
    segments: [...production.segments],
    window: production.window ?? null,
    since,
    until,
  };
}

export function countedDecision(decision: JudgedDecision): TallySettings["decision"] {
  const { name, type, labels } = decision;
  return { name, type, labels: [...labels], ...thresholdField(decision) };
}

type ScoringSettings = Pick<TallySettings, "decision" | "calibration_bins"> & { confidence_threshold?: number | null };

export function scoringOf({ decision, calibration_bins, confidence_threshold = null }: ScoringSettings): Scoring {
  return {
    type: decision.type,
    labels: decision.labels.length,
    bins: calibration_bins,
    confidenceThreshold: confidence_threshold,
    histograms: true,
  };
}

function instant(option: string, text: string | undefined, timezone: string | undefined): string | null {
  if (text === undefined) return null;
  const time = parseTimestamp(text) ?? instantWithoutOffset(text, timezone);
  if (time !== undefined) return new Date(time).toISOString();
  const forms = "write a date, 2026-03-01, or a time with its offset, 2026-03-01T09:30:00Z";
  const hint = timezone === undefined ? ", or set production.timezone" : `; the clocks of ${timezone} skipped it`;
  const message = `cannot read ${quote(text)}; ${forms}${parseClockTime(text) === undefined ? "" : hint}`;
  throw new DecGuardError("usage", `${optionName(option)}: ${message}`);
}

function instantWithoutOffset(text: string, timezone: string | undefined): number | undefined {
  const midnight = parseTimestamp(`${text}T00:00Z`);
  if (timezone === undefined) return midnight;
  const zone = zoneNamed(timezone);
  // Some zones skip the hour after midnight, and the day then starts at one.
  if (midnight !== undefined) return zone(midnight) ?? zone(midnight + HOUR);
  const clock = parseClockTime(text);
  return clock === undefined ? undefined : zone(clock);
}
