import { itemAt } from "@decguard/contracts/internal";
import { fieldChanges, whyNotApplicable } from "@decguard/fuzz/internal";
import { percent } from "@decguard/metrics/internal/figures";
import { featuresOf } from "../../features/features.js";
import { NO_LIMITS, ruleOf, type Scene, sampleOf, settled, type Trial } from "../../live/trial.js";
import type { SettingsOf } from "../../standard-settings.js";
import { skipped } from "../standard-check.js";
import { named } from "../wording.js";
import { amountNamed } from "./amounts.js";
import { invarianceTrial } from "./invariance.js";
import { type LiveCheck, onRequest } from "./live-check.js";

type Settings = SettingsOf<"adversarial_robustness">;

const MOVES_OF_A_ROW = 4;
/** A feature that can be moved in fewer rows, and in under a tenth of them, is tried only if it is named. */
const FEW_ROWS = 30;

export const adversarialRobustness: LiveCheck<"adversarial_robustness"> = {
  category: "security",
  blocking: false,
  ...onRequest("adversarial_robustness"),
  plan(scene, settings) {
    const found = featuresOf(scene.context.inputs).filter(({ isId }) => !isId);
    const fewest = Math.min(FEW_ROWS, settings.sample, scene.drawn.length / 10);
    const trials = (settings.features ?? found.map(({ name }) => name)).flatMap((feature) => {
      const trial = trialOf(scene, settings, feature);
      if (!settings.features) return typeof trial !== "string" && trial.rows.length >= fewest ? trial : [];
      if (typeof trial !== "string") return trial;
      const metadata = { feature, value: null, limit: settings.max_flip_rate };
      return settled({ verdict: "not_run", detail: `${named(feature)} cannot be checked: ${trial}.`, metadata });
    });
    const nothing = `The model is sent no number that can be moved by ${percent(settings.epsilon)} or less.`;
    return trials.length > 0 ? trials : [settled(skipped(nothing))];
  },
};

/** The trial of one feature, or why there is none. */
function trialOf(scene: Scene, settings: Settings, written: string): Trial | string {
  const amount = amountNamed(scene.context, written);
  if (typeof amount === "string") return amount;
  const { name: feature, values, levels } = amount;
  const ruleWith = (epsilon: number) =>
    ruleOf(scene, "numeric_noise", { ...NO_LIMITS, fields: [feature], epsilon, samples: MOVES_OF_A_ROW });
  const rule = ruleWith(settings.epsilon);
  const unseen = whyNotApplicable(rule, scene.capabilities);
  if (unseen) return unseen;

  const lowest = itemAt(levels, 0);
  const highest = itemAt(levels, levels.length - 1);
  const isWhole = levels.every(Number.isInteger);
  const rows = sampleOf(scene, settings.sample, (drawn) => {
    const own = itemAt(values, drawn.row);
    if (own === null || own === 0) return [];
    // A small share of a year, or of any number that lies far from 0, would be a large part of its range.
    const reach = settings.epsilon * Math.min(Math.abs(own), highest - lowest);
    if (isWhole && reach < 1) return [];
    // A model may rightly refuse a value that the feature cannot have.
    const possible = (proposed: unknown) => {
      const moved = isWhole ? own + Math.trunc(Number(proposed) - own) : Number(proposed);
      return Math.min(highest, Math.max(lowest, moved));
    };
    return fieldChanges(ruleWith(reach / Math.abs(own)), drawn, possible);
  });
  if (rows.length === 0) return `no value of it can be moved by ${percent(settings.epsilon)} or less`;
  const change = `Moving ${feature} by up to ${percent(settings.epsilon)}`;
  return invarianceTrial(scene, { rule, rows, about: { feature }, change, limits: settings });
}
