import {
  answersSetting,
  answersUnlessDefault,
  distinct,
  type Issue,
  isObject,
  itemAt,
  notALabel,
  text,
  textMap,
  valueFor,
} from "@decguard/contracts/internal";
import { z } from "zod";
import { SEES_ALL } from "../driver.js";
import { InvalidResponse } from "../errors.js";
import { isScalar, PARTIAL_ANSWERS_HINT } from "../read-reply.js";
import type { DecisionRequest, ShownDecision } from "../request.js";
import { fromPositive, keyedOnce, member, pointerReader } from "./answer-shapes.js";
import { capabilitiesOf, checkTemplate, fillTemplate } from "./body-template.js";
import { defineProvider } from "./provider.js";
import { checkRemote, labelNamer, remoteDriver, remoteSchema } from "./remote.js";

const PROTOCOL = "decguard.http/0.1";
/** Where the protocol has each part of an answer. */
const USUAL_PLACES = { probabilities_at: "/probabilities", selected_at: "/selected", confidence_at: "/confidence" };

const jsonPointer = z
  .string()
  .regex(/^(\/([^~/]|~[01])*)*$/, 'must be a JSON Pointer, such as /predictions/0, or "" for the whole answer');

const schema = remoteSchema.extend({
  body: z
    .union([textMap(z.unknown()), z.array(z.unknown()), z.string().regex(/^\{\{.*\}\}$/, "must be a map or a list")])
    .optional()
    .describe(
      'A JSON template for the request. A string such as "{{input}}" or "{{labels}}" is replaced by its value.',
    ),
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
  probabilities_order: z
    .union([distinct(text), z.string().regex(/^shown$/, "must be shown, or a list of the labels")])
    .optional()
    .describe("For a list of numbers: shown, or the labels in the server's order."),
});

type Settings = z.output<typeof schema>;

export const http = defineProvider({
  schema,

  *check(settings, { decision }) {
    yield* checkRemote(settings, decision);
    if (settings.body !== undefined) yield* checkTemplate(settings.body, ["body"]);
    yield* unreadSettings(settings);
    const order = settings.probabilities_order;
    if (!Array.isArray(order)) return;
    const ours = order.map((name) => String(member(settings.label_map, name) ?? name));
    for (const [index, name] of ours.entries()) {
      if (!decision.labels.includes(name)) {
        yield { path: ["probabilities_order", index], message: notALabel(name, decision.labels) };
      }
    }
    if (order.length !== decision.labels.length || new Set(ours).size !== order.length) {
      yield { path: ["probabilities_order"], message: `must list each of the ${decision.labels.length} labels once` };
    }
  },

  create(settings, context) {
    const { answers, selected_at, confidence_at, ...others } = settings;
    const { body } = settings;
    const { model } = context;
    const readAnswer = answerReader(settings, context.decision.labels);
    const ownShape =
      body !== undefined ||
      isMoved(settings, "probabilities_at") ||
      isMoved(settings, "selected_at") ||
      isMoved(settings, "confidence_at");

    const namesOf = labelNamer(settings, context.decision);

    function inServersNames(shown: ShownDecision) {
      const labels = namesOf(shown);
      const described = Object.entries(shown.descriptions ?? {});
      const renamed = described.map(([label, meaning]) => [itemAt(labels, shown.labels.indexOf(label)), meaning]);
      return { labels, descriptions: shown.descriptions && Object.fromEntries(renamed) };
    }

    function write({ caseId: case_id, decision: shown, input }: DecisionRequest): string {
      const { name, type, labels, descriptions } = shown;
      const decision = { name, type, labels, descriptions };
      if (body !== undefined) return JSON.stringify(fillTemplate(body, { input, labels, decision, case_id, model }));
      return JSON.stringify({
        protocol: PROTOCOL,
        case_id,
        model,
        decision: { ...decision, ...inServersNames(shown) },
        input,
      });
    }

    // Settings that are not read are no part of a journal's identity.
    return remoteDriver(answers === "distribution" ? others : settings, context, {
      provider: "http",
      capabilities: { ...(body === undefined ? SEES_ALL : capabilitiesOf(body)), ...answersUnlessDefault(settings) },
      details: ownShape ? {} : { protocol: PROTOCOL },
      write,
      read({ json }, { decision }) {
        // In an endpoint of another shape these names may mean something else.
        const extra = (key: string, fits: (value: unknown) => boolean) =>
          !ownShape || fits(member(json, key)) ? member(json, key) : undefined;
        return {
          ...readAnswer(json, decision),
          model: extra("model", isName),
          modelVersion: extra("model_version", isName),
          metadata: extra("metadata", isObject),
        };
      },
    });
  },
});

const isMoved = (settings: Settings, place: keyof typeof USUAL_PLACES) => settings[place] !== USUAL_PLACES[place];

/** A setting for another form of answer would be passed over without a word. */
function* unreadSettings(settings: Settings): Iterable<Issue> {
  const { answers, probabilities_order } = settings;
  const onlyFor = (key: keyof Settings, forms: string) => ({
    path: [key],
    message: `is read only with answers: ${forms}`,
  });
  if (answers === "distribution" && isMoved(settings, "selected_at"))
    yield onlyFor("selected_at", "label or confidence");
  if (answers !== "confidence" && isMoved(settings, "confidence_at")) yield onlyFor("confidence_at", "confidence");
  if (answers === "distribution") return;
  if (isMoved(settings, "probabilities_at")) yield onlyFor("probabilities_at", "distribution");
  if (probabilities_order !== undefined) yield onlyFor("probabilities_order", "distribution");
}

/** Returns a function from an answer to the fields of a prediction that its form has. */
function answerReader(settings: Settings, labels: readonly string[]): (json: unknown, shown: ShownDecision) => object {
  if (settings.answers === "distribution") {
    const readProbabilities = probabilitiesReader(settings, labels);
    return (json, shown) => ({ probabilities: readProbabilities(json, shown) });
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
function partReader(settings: Settings, place: keyof typeof USUAL_PLACES, part: string): (json: unknown) => unknown {
  const find = pointerReader(settings[place]);
  const hints = [
    ...(isMoved(settings, place)
      ? []
      : [`if ${place === "probabilities_at" ? "they are" : "it is"} elsewhere, set ${place}`]),
    ...(place === "probabilities_at" ? [PARTIAL_ANSWERS_HINT] : []),
  ];
  return (json) => {
    const found = find(json);
    if (found !== undefined) return found;
    throw new InvalidResponse([`the answer has no ${part} at ${settings[place]}`, ...hints].join("; "));
  };
}

/** How the label at a position of the contract was shown. */
const shownLabelAt = ({ labels, positions }: ShownDecision, position: number) =>
  itemAt(labels, positions.indexOf(position));

const isName = (value: unknown) => typeof value === "string" || typeof value === "number";

/** Returns a function from an answer, in any of its shapes, to a map by the shown labels. */
function probabilitiesReader(settings: Settings, labels: readonly string[]) {
  const { probabilities_at: pointer, probabilities_order: order, label_map } = settings;
  const find = partReader(settings, "probabilities_at", "probabilities");
  const mapped = new Map(Object.entries(label_map ?? {}).map(([theirs, ours]) => [theirs, labels.indexOf(ours)]));

  return (json: unknown, shown: ShownDecision): unknown => {
    const shownAt = (position: number) => shownLabelAt(shown, position);
    const rename = (name: string) => (mapped.has(name) ? shownAt(valueFor(mapped, name)) : name);
    const found = find(json);
    if (typeof found === "number" && shown.type === "noul") return fromPositive(found, shown);
    if (!Array.isArray(found)) {
      return label_map && isObject(found)
        ? keyedOnce(Object.entries(found).map(([name, p]) => [rename(name), p]))
        : found;
    }
    if (found.some(Array.isArray)) {
      throw new InvalidResponse(`the answer is a list of lists; set probabilities_at to ${pointer}/0`);
    }
    if (found.some(isObject)) {
      if (!found.every((item) => isName(member(item, "label")) && member(item, "score") !== undefined)) {
        throw new InvalidResponse("each item of the answer's list needs a label and a score");
      }
      return keyedOnce(found.map((item) => [rename(String(item.label)), item.score]));
    }
    if (order === undefined) {
      throw new InvalidResponse(
        "the answer is a bare list; set probabilities_order to shown or to the server's labels",
      );
    }
    if (found.length !== labels.length) {
      throw new InvalidResponse(`the answer lists ${found.length} probabilities for ${labels.length} labels`);
    }
    const names = Array.isArray(order)
      ? order.map((name) => shownAt(mapped.get(name) ?? labels.indexOf(name)))
      : shown.labels;
    return Object.fromEntries(names.map((name, index) => [name, found[index]]));
  };
}
