// Which rows of a table break a limit, so that a page can put them first.

import { type Check, type DiffReport, isBroken, type TestReport, worsening } from "@decguard/judge/internal";
import { CATALOGUE, judgeLimit, type OnUncertain, type OpenInterval } from "@decguard/metrics/internal";
import { segmentStatuses } from "../../outline/parts/segment-status.js";
import type { Tone } from "../page.js";

function worstOf(statuses: readonly (string | false)[]): Tone | undefined {
  return (["fail", "warn"] as const).find((tone) => statuses.includes(tone));
}

interface Reading {
  value: number | null;
  interval?: OpenInterval | null;
}

/** A limit on every segment or label has one check, which names only the worst. This holds another against it. */
function statusUnder({ comparison, threshold, level }: Check, reading: Reading, onUncertain?: OnUncertain) {
  if (comparison === undefined || threshold === undefined || reading.value === null) return false;
  const { value, interval } = reading;
  return judgeLimit({ value, interval, comparison, limit: threshold, level, onUncertain }).status;
}

export function segmentTone({ checks, evaluation }: TestReport) {
  const statusOf = segmentStatuses(checks);
  const onAll = checks.filter((check) => isBroken(check) && check.gate === "min_segment_accuracy");
  return (segment: TestReport["metrics"]["segments"][number]) => {
    const reading = { value: segment.accuracy, interval: segment.interval };
    const limits = segment.scored >= evaluation.min_segment_size ? onAll : [];
    return worstOf([statusOf(segment), ...limits.map((check) => statusUnder(check, reading, evaluation.on_uncertain))]);
  };
}

export function diffSegmentTone({ checks, evaluation, regression }: DiffReport) {
  const broken = checks.filter((check) => isBroken(check) && check.gate === "max_segment_accuracy_drop");
  return ({ scored, accuracy }: DiffReport["segments"][number]) => {
    if (scored < regression.min_segment_size) return undefined;
    const drop = worsening(CATALOGUE.accuracy, accuracy);
    return worstOf(broken.map((check) => statusUnder(check, drop, evaluation.on_uncertain)));
  };
}

export function labelTone(checks: readonly Check[]) {
  const broken = checks.filter((check) => isBroken(check) && /^min_(?:precision|recall)/.test(check.gate));
  return (scores: { label: string; precision: number | null; recall: number | null }) =>
    worstOf(
      (["precision", "recall"] as const).flatMap((name) =>
        broken.map((check) => {
          const isNamed = check.metric === `${name}[${scores.label}]`;
          if (check.gate === `min_${name}` && !isNamed) return statusUnder(check, { value: scores[name] });
          return isNamed && check.status;
        }),
      ),
    );
}
