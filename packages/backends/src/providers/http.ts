import { distinct, isObject, itemAt, notALabel, text, textMap, valueFor } from "@decguard/contracts/internal";
import { z } from "zod";
import { InvalidResponse } from "../errors.js";
import type { DecisionRequest, ShownDecision } from "../request.js";
import { fromPositive, keyedOnce, member, pointerReader } from "./answer-shapes.js";
import { capabilitiesOf, checkTemplate, fillTemplate } from "./body-template.js";
import { defineProvider } from "./provider.js";
import { checkRemote, remoteDriver, remoteSchema } from "./remote.js";

const PROTOCOL = "decguard.http/0.1";
const USUAL_PLACE = "/probabilities";

const schema = remoteSchema.extend({
  body: z
    .union([textMap(z.unknown()), z.array(z.unknown()), z.string().regex(/^\{\{.*\}\}$/, "must be a map or a list")])
    .optional()
    .describe(
      'A JSON template for the request. A string such as "{{input}}" or "{{labels}}" is replaced by its value.',
    ),
  probabilities_at: z
    .string()
    .regex(/^(\/([^~/]|~[01])*)*$/, 'must be a JSON Pointer, such as /predictions/0, or "" for the whole answer')
    .default(USUAL_PLACE)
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
    const { body, probabilities_at } = settings;
    const { model } = context;
    const readProbabilities = probabilitiesReader(settings, context.decision.labels);
    const ownShape = body !== undefined || probabilities_at !== USUAL_PLACE;

    function write({ caseId: case_id, decision: shown, input }: DecisionRequest): string {
      const { name, type, labels, descriptions } = shown;
      const decision = { name, type, labels, descriptions };
      if (body === undefined) return JSON.stringify({ protocol: PROTOCOL, case_id, model, decision, input });
      return JSON.stringify(fillTemplate(body, { input, labels, decision, case_id, model }));
    }

    return remoteDriver(settings, context, {
      provider: "http",
      capabilities: body === undefined ? undefined : capabilitiesOf(body),
      details: ownShape ? {} : { protocol: PROTOCOL },
      write,
      read({ json }, { decision }) {
        // In an endpoint of another shape these names may mean something else.
        const extra = (key: string, fits: (value: unknown) => boolean) =>
          !ownShape || fits(member(json, key)) ? member(json, key) : undefined;
        return {
          probabilities: readProbabilities(json, decision),
          model: extra("model", isName),
          modelVersion: extra("model_version", isName),
          metadata: extra("metadata", isObject),
        };
      },
    });
  },
});

const isName = (value: unknown) => typeof value === "string" || typeof value === "number";

/** Returns a function from an answer, in any of its shapes, to a map by the shown labels. */
function probabilitiesReader(settings: Settings, labels: readonly string[]) {
  const { probabilities_at: pointer, probabilities_order: order, label_map } = settings;
  const find = pointerReader(pointer);
  const mapped = new Map(Object.entries(label_map ?? {}).map(([theirs, ours]) => [theirs, labels.indexOf(ours)]));

  return (json: unknown, shown: ShownDecision): unknown => {
    const shownAt = (position: number) => itemAt(shown.labels, shown.positions.indexOf(position));
    const rename = (name: string) => (mapped.has(name) ? shownAt(valueFor(mapped, name)) : name);
    const found = find(json);
    if (found === undefined) {
      const hint = pointer === USUAL_PLACE ? "; if they are elsewhere, set probabilities_at" : "";
      throw new InvalidResponse(`the answer has no probabilities at ${pointer}${hint}`);
    }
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
