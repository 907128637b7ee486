import type { DecisionType } from "@decguard/contracts";
import { byLabel, canonicalJson, isObject, quote } from "@decguard/contracts/internal";
import { InvalidResponse } from "../errors.js";
import type { ShownDecision } from "../request.js";
import { distributionOver, fromPositive, member, requireTopChoice } from "./answer-shapes.js";
import { defineProvider } from "./provider.js";
import { checkHosted, checkUnsentLabels, descriptionOf, hostedSchema, labelNamer, remoteDriver } from "./remote.js";

interface Asked {
  shown: ShownDecision;
  /** The shown labels as the server is told them. */
  names: readonly string[];
}

interface QuestionType {
  /** As JSON text, or undefined to leave them out. */
  criteria(asked: Asked): string | undefined;
  /** The probabilities by shown label. */
  read(answer: Record<string, unknown>, asked: Asked, tolerance: number): Record<string, unknown>;
}

const describedAs = ({ shown }: Asked) => shown.labels.map((label) => descriptionOf(shown, label));
const levelsOf = (asked: Asked) => describedAs(asked).map((description, index) => description ?? asked.names[index]);

const QUESTION_TYPES: Record<DecisionType, QuestionType> = {
  choice: {
    // Written member by member: an object would put labels such as "10" and "2" in another order.
    criteria(asked) {
      const members = describedAs(asked).map(
        (text, i) => `${JSON.stringify(asked.names[i])}:${JSON.stringify(text ?? null)}`,
      );
      return `{${members.join(",")}}`;
    },
    read(answer, { shown, names }, tolerance) {
      const distribution = distributionIn(answer, names, tolerance);
      requireTopChoice(answer.choice, names, distribution, tolerance);
      return byLabel(distribution, shown.labels);
    },
  },
  noul: {
    criteria(asked) {
      const described = describedAs(asked);
      const [yes, no] = [0, 1].map((position) => described[asked.shown.positions.indexOf(position)]);
      return yes !== undefined && no !== undefined ? JSON.stringify({ true: yes, false: no }) : undefined;
    },
    read: (answer, { shown }) => fromPositive(answer.noul ?? null, shown),
  },
  score: {
    criteria: (asked) => JSON.stringify(levelsOf(asked)),
    read(answer, asked, tolerance) {
      const { legend = null } = answer;
      if (legend !== null && canonicalJson(legend) !== canonicalJson({ ...levelsOf(asked) })) {
        throw new InvalidResponse("the answer's legend does not echo the levels that were sent");
      }
      return byLabel(distributionIn(answer, Object.keys(asked.names), tolerance), asked.shown.labels);
    },
  },
};

function distributionIn(
  { probabilities = null }: Record<string, unknown>,
  keys: readonly string[],
  tolerance: number,
): number[] {
  if (probabilities === null)
    throw new InvalidResponse("the answer has no probabilities; not every upstream gives them");
  return distributionOver(probabilities, keys, tolerance);
}

export const systemone = defineProvider({
  schema: hostedSchema,

  *check(settings, context) {
    yield* checkHosted(settings, context);
    yield* checkUnsentLabels(settings, context.decision);
  },

  create(settings, context) {
    const { decision } = context;
    const { name, type } = decision;
    const instructions = settings.instructions ?? decision.description;
    const namesOf = labelNamer(settings, decision);
    const allDescribed = decision.labels.every((label) => descriptionOf(decision, label) !== undefined);
    return remoteDriver(settings, context, {
      provider: "systemone",
      retries: "hosted",
      capabilities: { seesInput: true, seesLabels: type === "choice" || (type === "score" && !allDescribed) },
      details: { instructions },
      write({ decision: shown, input }, model) {
        const criteria = QUESTION_TYPES[type].criteria({ shown, names: namesOf(shown) });
        const question = `"type":"${type}","instructions":${JSON.stringify(instructions)}${criteria ? `,"criteria":${criteria}` : ""}`;
        return `{"model":${JSON.stringify(model)},"state":${JSON.stringify(input)},"questions":{${JSON.stringify(name)}:{${question}}}}`;
      },
      read({ json, headers }, { decision: shown }, { probability_tolerance }) {
        const answer = member(member(json, "answers"), name);
        if (!isObject(answer)) throw new InvalidResponse(`the response has no answer to the question ${quote(name)}`);
        if ((answer.type ?? type) !== type) {
          throw new InvalidResponse(`the answer's type is ${quote(answer.type)}, not ${type}`);
        }
        return {
          probabilities: QUESTION_TYPES[type].read(answer, { shown, names: namesOf(shown) }, probability_tolerance),
          modelVersion: member(json, "model"),
          metadata: {
            request_id: member(json, "id") ?? headers["x-typesafe-request-id"],
            upstream_provider: member(json, "provider") ?? undefined,
            usage: member(json, "usage") ?? undefined,
          },
        };
      },
    });
  },
});
