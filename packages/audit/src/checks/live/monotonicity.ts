import { isRegression } from "@decguard/backends/internal";
import { itemAt, nameMatcher, notALabel } from "@decguard/contracts/internal";
import { fieldChanges, moveOf, type Rule, whyNotApplicable } from "@decguard/fuzz/internal";
import { type RandomStream, randomStream } from "@decguard/metrics/internal";
import type { CheckContext } from "../../context/context.js";
import { type AskedRow, NO_LIMITS, ruleOf, type Scene, sampleOf, settled, type Trial } from "../../live/trial.js";
import type { SettingsOf } from "../../standard-settings.js";
import { type Outcome, skipped } from "../standard-check.js";
import { chanceOf, inOwnUnit, named } from "../wording.js";
import { amountNamed } from "./amounts.js";
import { type Breach, FLOAT_NOISE, judgeRows, sizeAmong } from "./broken-rows.js";
import { type LiveCheck, MODEL_GONE, NO_MODEL } from "./live-check.js";

type Settings = SettingsOf<"monotonicity">;
type Direction = Settings["features"][string];

/** A row is tried at one random value in each of this many stretches of a feature's values. */
const STRETCHES = 8;

const NO_FEATURES = skipped("No feature is named with its direction (set features).");

export const monotonicity: LiveCheck<"monotonicity"> = {
  category: "validation",
  blocking: true,
  isInsistedOn: ({ features }) => Object.keys(features).length > 0,
  plan: (scene, settings) =>
    Object.entries(settings.features).map(([feature, direction]) => trialOf(scene, settings, feature, direction)),
  run(_, settings, { live, run }) {
    const features = Object.keys(settings.features);
    if (features.length === 0) return NO_FEATURES;
    return live?.get("monotonicity") ?? features.map((name) => unchecked(name, settings, run ? MODEL_GONE : NO_MODEL));
  },
};

function unchecked(feature: string, { max_violation_rate: limit }: Settings, why: string): Outcome {
  const detail = `${named(feature)} cannot be checked: ${why}.`;
  return { verdict: "not_run", detail, metadata: { feature, value: null, limit } };
}

function trialOf(scene: Scene, settings: Settings, written: string, direction: Direction): Trial {
  const refused = (why: string) => settled(unchecked(written, settings, why));
  const amount = amountNamed(scene.context, written);
  if (typeof amount === "string") return refused(amount);
  const watched = watchedIn(scene, settings);
  if (typeof watched === "string") return refused(watched);
  const { name: field, values, levels } = amount;
  const ruleWith = (deltas: number[]) =>
    ruleOf(scene, "monotonic", { ...NO_LIMITS, field, label: watched.label, direction, deltas, max_level_decrease: 0 });
  const rule = ruleWith([]);
  const unseen = whyNotApplicable(rule, scene.capabilities);
  if (unseen) return refused(unseen);

  const rows = sampleOf(scene, settings.sample, (drawn) => {
    const own = itemAt(values, drawn.row);
    if (own === null) return [];
    const stops = stopsOf(own, levels, randomStream("monotonicity", field, drawn.key));
    // A sum of floats can miss the value that it aims at by a hair.
    const nearest = (sum: unknown) =>
      stops.toSorted((a, b) => Math.abs(a - Number(sum)) - Math.abs(b - Number(sum)))[0];
    return fieldChanges(ruleWith(stops.map((stop) => stop - own)), drawn, nearest);
  });
  if (rows.length === 0) return refused("its numbers are written as text");

  const wrongWay = direction === "increasing" ? "falls" : "rises";
  const lead = `As ${field} rises, ${watched.words}`;
  function judge(asked: readonly AskedRow[]): Outcome {
    const sizeOf = sizeAmong(asked);
    function breachIn(row: AskedRow): Breach | undefined {
      const noise = FLOAT_NOISE * Math.max(sizeOf(row.original), ...row.changes.map(({ answer }) => sizeOf(answer)));
      const worst = worstStretch(rule, row);
      if (!worst || worst.size <= settings.tolerance + noise) return undefined;
      return { ...worst, effect: `it ${wrongWay} by ${inOwnUnit(worst.size)}` };
    }
    // A model that never reads the field holds too, which may not be what its owner thinks.
    const isMoved = ({ original, changes }: AskedRow) =>
      changes.some(({ step, answer }) => !answer.error && moveOf(rule, [step], original, answer).shift > 0);
    return judgeRows(asked, {
      context: scene.context,
      about: { feature: field, direction },
      limit: settings.max_violation_rate,
      fault: `${lead} ${wrongWay}`,
      allClear: `${lead} ${asked.some(isMoved) ? `never ${wrongWay}` : "does not move at all"}`,
      breachIn,
    });
  }
  return { rows, judge };
}

/** What must move with a feature, or why that is not known. With no label it is the number, or the expected level. */
function watchedIn({ context, decision }: Scene, settings: Settings): { label?: string; words: string } | string {
  if (isRegression(decision)) return { words: "the prediction" };
  const written = settings.label ?? impliedLabel(context);
  if (written === undefined && context.decisionType === "score") return { words: "the expected level" };
  if (written === undefined)
    return "the labels have no order, so set label to the one whose probability must follow it";
  const label = nameMatcher(decision.labels)(written);
  return label === undefined ? notALabel(written, decision.labels) : { label, words: chanceOf([label]) };
}

function impliedLabel({ task, decisionType, labels, favourable = [] }: CheckContext): string | undefined {
  if (task === "binary") return labels[0];
  // The expected level of two is the probability of the higher.
  if (decisionType === "score") return labels.length === 2 ? labels[1] : undefined;
  return favourable.length === 1 ? favourable[0] : undefined;
}

/**
 * The values that a row is tried at, all of which the feature has in some row. The two ends show a trend, and the value
 * just above the row's own a small step. The others differ from row to row, so that the sample covers the whole range.
 */
function stopsOf(own: number, levels: readonly number[], random: RandomStream): number[] {
  const last = levels.length - 1;
  const spread = Array.from({ length: STRETCHES }, (_, stretch) =>
    Math.floor(((stretch + random.next()) * levels.length) / STRETCHES),
  );
  const places = [0, last, Math.min(last, levels.indexOf(own) + 1), ...spread];
  return [...new Set(places)].map((place) => itemAt(levels, place)).filter((level) => level !== own);
}

/** The two values between which a row's answer goes furthest the wrong way. Neither need be the row's own. */
function worstStretch(rule: Rule, { original, changes }: AskedRow) {
  const [first] = changes;
  if (!first) return undefined;
  const tried = changes.map(({ step, answer }) => ({ at: Number(step.to), answer }));
  const points = [{ at: Number(first.step.from), answer: original }, ...tried].sort((a, b) => a.at - b.at);
  const stretches = points.flatMap((low, index) =>
    points.slice(index + 1).map((high) => {
      const ends = { from: low.at, to: high.at };
      return { ...ends, size: moveOf(rule, [{ ...first.step, ...ends }], low.answer, high.answer).wrongWay };
    }),
  );
  // Of equal ones the shortest says best where the fault is.
  return stretches.sort((a, b) => b.size - a.size || a.to - a.from - (b.to - b.from))[0];
}
