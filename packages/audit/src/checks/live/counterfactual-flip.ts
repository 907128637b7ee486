import { itemAt, nameMatcher } from "@decguard/contracts/internal";
import { fieldChanges, findField, whyNotApplicable } from "@decguard/fuzz/internal";
import { MISSING, randomStream } from "@decguard/metrics/internal";
import { byText, isBlank } from "../../context/labels.js";
import { featuresOf } from "../../features/features.js";
import { NO_LIMITS, ruleOf, type Scene, sampleOf, settled, type Trial } from "../../live/trial.js";
import type { SettingsOf } from "../../standard-settings.js";
import { splitRows } from "../../statistics/groups.js";
import { NO_ATTRIBUTE, skipped } from "../standard-check.js";
import { invarianceTrial } from "./invariance.js";
import { type LiveCheck, onRequest } from "./live-check.js";

type FieldValue = string | number | boolean;

/** A row is tried as a member of at most this many other groups, drawn for that row. */
const MOST_GROUPS = 10;

export const counterfactualFlip: LiveCheck<"counterfactual_flip"> = {
  category: "fairness",
  blocking: false,
  ...onRequest("counterfactual_flip"),
  plan(scene, settings) {
    const attributes = Object.entries(scene.context.protected);
    if (attributes.length === 0) return [settled(NO_ATTRIBUTE)];
    return attributes.map(([attribute, groups]) => trialOf(scene, settings, attribute, groups));
  },
};

function trialOf(
  scene: Scene,
  settings: SettingsOf<"counterfactual_flip">,
  attribute: string,
  groupOfRow: readonly string[],
): Trial {
  const { inputs = [], derivedFrom = {} } = scene.context;
  const untried = (why: string) => settled(skipped(`${attribute} cannot be changed: ${why}.`, { attribute }));
  const source = new Map(Object.entries(derivedFrom)).get(attribute) ?? attribute;
  const field = nameMatcher(featuresOf(inputs).map(({ name }) => name))(source);
  if (field === undefined) return untried(`${source} is not among the inputs of the model`);
  const ruleWith = (values: FieldValue[]) =>
    ruleOf(scene, "counterfactual", { ...NO_LIMITS, fields: Object.fromEntries([[field, values]]) });
  const rule = ruleWith([]);
  const unseen = whyNotApplicable(rule, scene.capabilities);
  if (unseen) return untried(unseen);

  const groups = groupValues(groupOfRow, (row) => findField(inputs[row], field)?.value);
  if (groups.length < 2) return untried("the rows are not in two groups");
  const rows = sampleOf(scene, settings.sample, (drawn) => {
    const random = randomStream("counterfactual_flip", attribute, drawn.key);
    const others = random.shuffle(groups.filter(({ name }) => name !== itemAt(groupOfRow, drawn.row)));
    return fieldChanges(ruleWith(others.slice(0, MOST_GROUPS).map(({ values }) => random.pick(values))), drawn);
  });
  const change =
    field === attribute ? `Changing ${field} alone` : `Changing ${field} alone, to another group of ${attribute},`;
  return invarianceTrial(scene, { rule, rows, about: { attribute }, change, limits: settings });
}

/** The values that the field has in each group's rows. They are sorted, so that the order of the rows has no effect. */
function groupValues(groupOfRow: readonly string[], valueAt: (row: number) => unknown) {
  const groups = splitRows(groupOfRow).map(({ name, rows }) => {
    const values = rows.map(valueAt).filter(isFieldValue);
    return { name, values: values.sort((a, b) => byText(String(a), String(b)) || byText(typeof a, typeof b)) };
  });
  return groups.filter(({ name, values }) => name !== MISSING && values.length > 0);
}

function isFieldValue(value: unknown): value is FieldValue {
  return !isBlank(value) && ["string", "number", "boolean"].includes(typeof value);
}
