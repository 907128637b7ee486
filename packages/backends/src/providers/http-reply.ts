import type { Decision } from "@decguard/contracts";
import { answersSetting, distinct, type Issue, isObject, notALabel, text } from "@decguard/contracts/internal";
import { z } from "zod";
import { InvalidResponse } from "../errors.js";
import { isScalar, PARTIAL_ANSWERS_HINT } from "../read-reply.js";
import type { ShownDecision } from "../request.js";
import { member, pointerReader, shownLabelAt } from "./answer-shapes.js";
import { probabilitiesReader } from "./probability-shapes.js";

/** Where the protocol has each part of an answer. */
const USUAL_PLACES = { probabilities_at: "/probabilities", selected_at: "/selected", confidence_at: "/confidence" };

type Place = keyof typeof USUAL_PLACES;

const jsonPointer = z
  .string()
  .regex(/^(\/([^~/]|~[01])*)*$/, 'must be a JSON Pointer, such as /predictions/0, or "" for the whole answer');

/** The settings of `http` that say where a reply has each part of the answer. */
export const replySchema = z.strictObject({
  answers: answersSetting,
  selected_at: jsonPointer
    .default(USUAL_PLACES.selected_at)
    .describe("With answers: label or confidence, a JSON Pointer to the selected label."),
  confidence_at: jsonPointer
    .default(USUAL_PLACES.confidence_at)
    .describe("With answers: confidence, a JSON Pointer to the selected label's confidence."),
  probabilities_at: jsonPointer
    .default(USUAL_PLACES.probabilities_at)
    .describe("A JSON Pointer to a label map, a list of {label, score}, a list of numbers, or for noul one number."),
  labels_at: jsonPointer
    .optional()
    .describe("For a list of numbers: a JSON Pointer to the list of their labels, in the same order."),
  probabilities_order: z
    .union([distinct(text), z.string().regex(/^shown$/, "must be shown, or a list of the labels")])
    .optional()
    .describe("For a list of numbers with no labels: shown, or the labels in the server's order."),
  usage_at: jsonPointer.optional().describe("A JSON Pointer to the object that holds the call's tokens or cost."),
  model_version_at: jsonPointer.optional().describe("A JSON Pointer to the version of the model that answered."),
});

type ReplySettings = z.output<typeof replySchema> & { label_map?: Record<string, string> | undefined };

/** Turns a reply into a prediction, keyed by the shown labels, which the runner then validates. */
export type ReplyReader = (json: unknown, shown: ShownDecision) => object;

const isMoved = (settings: ReplySettings, place: Place) => settings[place] !== USUAL_PLACES[place];

/** Whether the answer is anywhere else than the protocol has it. */
export function movesAnswer(settings: ReplySettings): boolean {
  return (
    isMoved(settings, "probabilities_at") ||
    isMoved(settings, "selected_at") ||
    isMoved(settings, "confidence_at") ||
    settings.labels_at !== undefined
  );
}

/** Whether a reply has something in the answer's place, unless that place is the whole reply. */
export function holdsAnswer(json: unknown, { answers, probabilities_at, selected_at }: ReplySettings): boolean {
  const pointer = answers === "distribution" ? probabilities_at : selected_at;
  return pointer !== "" && (pointerReader(pointer)(json) ?? null) !== null;
}

export function* checkReplySettings(settings: ReplySettings, { labels }: Decision): Iterable<Issue> {
  yield* unreadSettings(settings);
  const order = settings.probabilities_order;
  if (order !== undefined && settings.labels_at !== undefined) {
    yield { path: ["probabilities_order"], message: "give labels_at or probabilities_order, not both" };
  }
  if (!Array.isArray(order)) return;
  const ours = order.map((name) => String(member(settings.label_map, name) ?? name));
  for (const [index, name] of ours.entries()) {
    if (!labels.includes(name)) yield { path: ["probabilities_order", index], message: notALabel(name, labels) };
  }
  if (order.length !== labels.length || new Set(ours).size !== order.length) {
    yield { path: ["probabilities_order"], message: `must list each of the ${labels.length} labels once` };
  }
}

/** A setting for another form of answer would be passed over without a word. */
function* unreadSettings(settings: ReplySettings): Iterable<Issue> {
  const { answers, probabilities_order, labels_at } = settings;
  const onlyFor = (key: keyof ReplySettings, forms: string) => ({
    path: [key],
    message: `is read only with answers: ${forms}`,
  });
  if (answers === "distribution" && isMoved(settings, "selected_at"))
    yield onlyFor("selected_at", "label or confidence");
  if (answers !== "confidence" && isMoved(settings, "confidence_at")) yield onlyFor("confidence_at", "confidence");
  if (answers === "distribution") return;
  if (isMoved(settings, "probabilities_at")) yield onlyFor("probabilities_at", "distribution");
  if (probabilities_order !== undefined) yield onlyFor("probabilities_order", "distribution");
  if (labels_at !== undefined) yield onlyFor("labels_at", "distribution");
}

/** `labels` are the contract's. An endpoint has its `ownShape` when it does not speak the protocol. */
export function replyReader(
  settings: ReplySettings,
  labels: readonly string[],
  { ownShape }: { ownShape: boolean },
): ReplyReader {
  const readAnswer = answerReader(settings, labels);
  const readVersion = extraReader(settings, "model_version_at", "name or number", isName);
  const readUsage = extraReader(settings, "usage_at", "object", isObject);
  return (json, shown) => {
    // In an endpoint of another shape these names may mean something else.
    const usual = (key: string, fits: (value: unknown) => boolean) =>
      !ownShape || fits(member(json, key)) ? member(json, key) : undefined;
    const answer = readAnswer(json, shown);
    const metadata = usual("metadata", isObject);
    const usage = readUsage(json) ?? [member(metadata, "usage"), member(json, "usage")].find(isObject);
    return {
      model: usual("model", isName),
      modelVersion: readVersion(json) ?? usual("model_version", isName),
      metadata: usage === undefined ? metadata : { ...(isObject(metadata) && metadata), usage },
      ...answer,
    };
  };
}

const isName = (value: unknown) => typeof value === "string" || typeof value === "number";

/**
 * Returns a function that finds what a reply says about the call. A reply may lack it, as a cached one may lack its
 * usage, and is a good answer all the same. A value of another type means that the setting points at the wrong place.
 */
function extraReader(
  settings: ReplySettings,
  setting: "usage_at" | "model_version_at",
  wanted: string,
  fits: (value: unknown) => boolean,
): (json: unknown) => unknown {
  const pointer = settings[setting];
  if (pointer === undefined) return () => undefined;
  const find = pointerReader(pointer);
  return (json) => {
    const found = find(json) ?? undefined;
    if (found === undefined || fits(found)) return found;
    throw new InvalidResponse(`what the answer has at ${pointer} is no ${wanted}; check ${setting}`);
  };
}

/** Returns a function from an answer to the fields of a prediction that its form has. */
function answerReader(settings: ReplySettings, labels: readonly string[]): ReplyReader {
  if (settings.answers === "distribution") {
    const find = partReader(settings, "probabilities_at", "probabilities");
    const readProbabilities = probabilitiesReader(settings, labels);
    return (json, shown) => ({ probabilities: readProbabilities(find(json), json, shown) });
  }
  const readSelected = partReader(settings, "selected_at", "selected label");
  const readConfidence =
    settings.answers === "confidence" ? partReader(settings, "confidence_at", "confidence") : undefined;
  return (json, shown) => {
    const selected = readSelected(json);
    const ours = isScalar(selected) ? member(settings.label_map, String(selected)) : undefined;
    return {
      selected: typeof ours === "string" ? shownLabelAt(shown, labels.indexOf(ours)) : selected,
      confidence: readConfidence?.(json),
    };
  };
}

/** Returns a function that finds one part of an answer, and throws if it is not there. */
function partReader(settings: ReplySettings, place: Place, part: string): (json: unknown) => unknown {
  const find = pointerReader(settings[place]);
  const isDistribution = place === "probabilities_at";
  const hints: string[] = [];
  if (!isMoved(settings, place)) hints.push(`if ${isDistribution ? "they are" : "it is"} elsewhere, set ${place}`);
  if (isDistribution) hints.push(PARTIAL_ANSWERS_HINT);
  return (json) => {
    const found = find(json);
    if (found !== undefined) return found;
    throw new InvalidResponse([`the answer has no ${part} at ${settings[place]}`, ...hints].join("; "));
  };
}
