// Seeded logs whose truth is known. They are drawn as tallies, so a million records cost no more than twenty.
import { randomStream } from "@decguard/metrics/internal";
import { findChanges } from "@decguard/production/internal";

const LABELS = ["billing", "shipping", "technical"];
const DAYS_IN = { hour: 1 / 24, day: 1, week: 7 };
/** Monday 2026-03-02, as a number of each kind of window. */
const FIRST = { hour: 20_514 * 24, day: 20_514, week: 2930 };

const normal = (random) => Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());
const within = (value, most) => Math.min(most, Math.max(0, value));

function binomial(n, chance, random) {
  if (n > 200) return within(Math.round(n * chance + normal(random) * Math.sqrt(n * chance * (1 - chance))), n);
  let count = 0;
  for (let draw = 0; draw < n; draw++) count += Number(random.next() < chance);
  return count;
}

/**
 * Weekends have 40% of the volume, and `rhythm` lowers their accuracy, confidence and first label's share. `wobble` is
 * the standard deviation of each day's levels. `shift(day, segment)` gives what is added to those levels.
 */
export function simulatedChanges(seed, options) {
  const { segments = 50, days = 60, window = "day", outcomes = 20, accuracy = 0.9 } = options;
  const { rhythm = 0.05, wobble = 0, shift = () => ({}), isEven = false } = options;
  const random = randomStream("shifts", seed);
  const step = DAYS_IN[window];
  const series = Array.from({ length: segments }, (_, segment) => {
    const wobbles = Array.from({ length: days }, () => [0, 0, 0].map(() => wobble * normal(random)));
    const cells = Array.from({ length: Math.round(days / step) }, (_, index) => {
      const day = index * step;
      const isWeekend = window !== "week" && day % 7 >= 5;
      const moved = shift(day, segment);
      const level = (usual, name, at) =>
        within(usual + (moved[name] ?? 0) - (isWeekend ? rhythm : 0) + wobbles[Math.floor(day)][at], 1);
      const judged = Math.ceil(outcomes * step * (isWeekend && !isEven ? 0.4 : 1));
      const records = 4 * judged;
      const confidence = level(0.8, "confidence", 1) + (0.1 * normal(random)) / Math.sqrt(records);
      const first = binomial(records, level(0.5, "share", 2), random);
      const second = binomial(records - first, 0.6, random);
      return [
        FIRST[window] + index,
        records,
        judged,
        binomial(judged, level(accuracy, "accuracy", 0), random),
        Math.round(1e6 * records * confidence),
        Math.round(1e6 * (records * confidence ** 2 + (records - 1) * 0.01)),
        [0, first, 1, second, 2, records - first - second],
      ];
    });
    return { key: "locale", value: `s${segment}`, cells };
  });
  const added = (read) => series.reduce((sum, { cells }) => sum + read(cells), 0);
  const overall = series[0].cells.map(([number], at) => [
    number,
    ...[1, 2, 3, 4, 5].map((field) => added((cells) => cells[at][field])),
    [0, 1, 2].flatMap((label) => [label, added((cells) => cells[at][6][2 * label + 1])]),
  ]);
  const watching = { window, decision: { labels: LABELS }, watchesAccuracy: true };
  return findChanges([{ key: null, value: null, cells: overall }, ...series], watching).changes;
}

export const dayOf = ({ since }) => (Date.parse(since) - Date.parse("2026-03-02")) / 86_400_000;

/** A shift of the first segment's levels, between two days. */
export const shifted =
  (by, from, to = Infinity) =>
  (day, segment) =>
    segment === 0 && day >= from && day < to ? by : {};

/** Logs that should show no change. */
export const STEADY = {
  "20 outcomes a day": {},
  "an accuracy of 0.99, 3 outcomes a day": { accuracy: 0.99, outcomes: 3, rhythm: 0 },
  "100,000 a day": { outcomes: 100_000, rhythm: 0.1 },
  "days that differ by 3 points, 1,000 a day": { outcomes: 1000, wobble: 0.03 },
  "the same over 14 days": { outcomes: 1000, wobble: 0.03, days: 14 },
  "days that differ by 5 points, 100 a day": { outcomes: 100, wobble: 0.05, accuracy: 0.8 },
  "a shift of 1.5 points, a million a day": {
    outcomes: 1e6,
    shift: shifted({ accuracy: -0.015, confidence: -0.015, share: 0.015 }, 30),
  },
  "a blip of one day": { outcomes: 200, shift: shifted({ accuracy: -0.6 }, 30, 31) },
  "hours, with days that differ by 3 points": { window: "hour", segments: 3, days: 21, outcomes: 2400, wobble: 0.03 },
  weeks: { window: "week", days: 140 },
};

/** Logs in which the first segment's accuracy falls by 30 points, a week before the end. */
export const BROKEN = {
  "from 0.9, 20 outcomes a day": { isEven: true },
  "from 0.9, 20 on weekdays and 8 at weekends": {},
  "from 0.7, 20 a day": { isEven: true, accuracy: 0.7 },
};

const shareOf = (logs, holds) => Array.from({ length: logs }, (_, seed) => holds(seed)).filter(Boolean).length / logs;

export const alarmRate = (options, logs) => shareOf(logs, (seed) => simulatedChanges(seed, options).length > 0);

/** How often the fall is found, and dated to within two days. */
export function power(options, logs) {
  const broken = { ...options, shift: shifted({ accuracy: -0.3 }, 53) };
  const isRight = (change) =>
    change.value === "s0" && change.metric === "accuracy" && Math.abs(dayOf(change) - 53) <= 2;
  return shareOf(logs, (seed) => simulatedChanges(seed, broken).some(isRight));
}
