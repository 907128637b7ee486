import { DecGuardError } from "@decguard/contracts";
import { didYouMean, isInput, isObject, nameMatcher, quote } from "@decguard/contracts/internal";
import { attributesOf, fieldsOfRows, groupsOf, valuesOf } from "./attributes.js";
import { championLists, resolveChampion } from "./champion.js";
import type { CheckContext, GateInput } from "./context.js";
import { isBlank } from "./labels.js";
import { type Origin, readingRows } from "./origin.js";
import { resolveOutcomes } from "./outcomes.js";

const ROW_LISTS = [
  "inputs",
  "expected",
  "predicted",
  "probabilities",
  "scores",
  "confidences",
  "metadata",
  "weights",
  "expectedLoss",
] as const;

const resolved = new WeakSet<object>();
const isResolved = (context: GateInput): context is CheckContext => resolved.has(context);
const isList = (value: unknown): value is readonly unknown[] => Array.isArray(value);

/** Checks what a caller gave, and puts it into the one form that checks see. `tolerance` is for sums of probabilities. */
export function resolveContext(
  given: GateInput,
  origin: Origin = { path: "context" },
  tolerance?: number,
): CheckContext {
  if (typeof given !== "object" || given === null) throw new DecGuardError("usage", "the context must be an object");
  if (isResolved(given)) return given;
  checkLists(given);
  const categorical = given.categorical && categoricalFields(given.categorical, given.inputs, origin);
  const { inputs, scores, confidences, metadata, weights, expectedLoss, attributions, reference } = given;
  const outcomes = readingRows(origin, (refuse) => {
    inputs?.forEach((input, row) => {
      if (!isInput(input)) refuse(row, "an input must be text or an object");
    });
    scores?.forEach((score, row) => {
      if (score !== null && !Number.isFinite(score)) refuse(row, `the score ${quote(score)} is not a number`);
    });
    confidences?.forEach((confidence, row) => {
      if (confidence !== null && !(confidence >= 0 && confidence <= 1))
        refuse(row, `the confidence ${quote(confidence)} is not a number from 0 to 1`);
    });
    weights?.forEach((weight, row) => {
      if (!(Number.isFinite(weight) && weight >= 0))
        refuse(row, `the weight ${quote(weight)} is not a number from 0 up`);
    });
    expectedLoss?.forEach((loss, row) => {
      if (loss !== null && !(Number.isFinite(loss) && loss >= 0))
        refuse(row, `the expected loss ${quote(loss)} is not a number from 0 up`);
    });
    for (const [feature, contributions] of Object.entries(attributions ?? {})) {
      contributions.forEach((value, row) => {
        if (value !== null && !Number.isFinite(value))
          refuse(row, `the contribution ${quote(value)} of ${quote(feature)} is not a number`);
      });
    }
    return resolveOutcomes(given, refuse, tolerance);
  });
  const context: CheckContext = {
    ...given,
    task: undefined,
    expected: undefined,
    predicted: undefined,
    probabilities: undefined,
    favourable: undefined,
    ...outcomes,
    inputs: inputs && [...inputs],
    scores: scores && [...scores],
    confidences: confidences && [...confidences],
    metadata: metadata?.map((row) => row ?? {}),
    categorical,
    weights: weights && [...weights],
    champion: resolveChampion(given, outcomes, origin, tolerance),
    expectedLoss: expectedLoss && [...expectedLoss],
    attributions:
      attributions &&
      Object.fromEntries(Object.entries(attributions).map(([name, list]) => [name, Object.freeze([...list])])),
    reference: reference && [...reference],
    ...protectedOf(given, origin),
    placeOf: given.placeOf ?? ((row) => `row ${row + 1}`),
  };
  // A check that sorted one list in place would misalign the rows for every check after it.
  const lists = [...ROW_LISTS.map((name) => context[name]), ...Object.values(context.protected)];
  for (const part of [...lists, context.labels, context.favourable, context.protected, context.attributions, context])
    Object.freeze(part);
  resolved.add(context);
  return context;
}

function protectedOf(
  { protected: given = {}, metadata, inputs }: GateInput,
  { path }: Origin,
): Pick<CheckContext, "protected" | "spellings"> {
  const columns = isList(given)
    ? attributesOf({ protected: [...given], groups: {} }, fieldsOfRows(path, metadata, inputs)).protected
    : given;
  const attributes = Object.entries(columns).map(([name, values]) => ({ name, ...groupsOf(name, values) }));
  return {
    protected: Object.fromEntries(attributes.map(({ name, groups }) => [name, groups])),
    spellings: Object.fromEntries(attributes.map(({ name, spellings }) => [name, spellings])),
  };
}

/** The fields that these names mean, spelled as the inputs spell them. Throws for one that no input has. */
function categoricalFields(names: readonly string[], inputs: GateInput["inputs"], { path }: Origin): string[] {
  const fields = fieldsOfRows(path, [], inputs);
  const matchField = nameMatcher(fields.names);
  return names.map((name) => {
    if (valuesOf(fields, name).some((value) => !isBlank(value))) return matchField(name) ?? name;
    throw new DecGuardError(
      "data",
      `${path}: no feature ${quote(name)} (categorical)${didYouMean(name, fields.names)}`,
    );
  });
}

function checkLists(given: GateInput): void {
  const refuse = (why: string) => new DecGuardError("usage", `invalid context: ${why}`);
  const attributes = isList(given.protected) ? [] : Object.entries(given.protected ?? {});
  const lists = [
    ...ROW_LISTS.map((name) => ({ name, list: given[name] })).filter(({ list }) => list !== undefined),
    ...attributes.map(([name, list]) => ({ name: `protected.${name}`, list })),
    ...Object.entries(given.attributions ?? {}).map(([name, list]) => ({ name: `attributions.${name}`, list })),
    ...championLists(given),
  ];
  const notList = lists.find(({ list }) => !isList(list));
  if (notList) throw refuse(`${notList.name} must be a list with one entry for each row`);
  if (new Set(lists.map(({ list }) => list?.length)).size > 1) {
    throw refuse(
      `the lists differ in length: ${lists.map(({ name, list }) => `${name} has ${list?.length}`).join(", ")}`,
    );
  }
  const { reference = [], modelCard = {} } = given;
  if (!isList(reference) || !reference.every(isInput)) throw refuse("reference must be a list of inputs");
  if (!isObject(modelCard)) throw refuse("modelCard must be an object");
}
