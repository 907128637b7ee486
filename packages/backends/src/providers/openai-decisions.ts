import type { Decision, DecisionType } from "@decguard/contracts";
import { byLabel, type Issue, isObject, itemAt, quote } from "@decguard/contracts/internal";
import { BackendError, InvalidResponse } from "../errors.js";
import type { ShownDecision } from "../request.js";
import { distributionOver, fromPositive, keyedOnce, member, requireTopChoice } from "./answer-shapes.js";
import { callFacts, type OpenAiSettings, requestText, textOf } from "./openai-wire.js";
import { checkUnsentLabels, descriptionOf, labelNamer, type Protocol } from "./remote.js";

const MOST_CHOICES = 255;

/** What the API calls each type of decision. */
const QUESTION_TYPES: Record<DecisionType, string> = { choice: "choice", noul: "predicate", score: "score" };

export function* checkDecisions(settings: OpenAiSettings, decision: Decision): Iterable<Issue> {
  yield* checkUnsentLabels(settings, decision);
  const { length } = decision.labels;
  if (decision.type === "choice" && length > MOST_CHOICES) {
    yield { path: ["api"], message: `decisions takes at most ${MOST_CHOICES} options, and the decision has ${length}` };
  }
}

/** OpenAI's Decisions API, which answers a question with its probabilities. */
export function decisionsProtocol(settings: OpenAiSettings, decision: Decision): Protocol {
  const { name } = decision;
  const type = QUESTION_TYPES[decision.type];
  const instructions = settings.instructions ?? decision.description;
  const namesOf = labelNamer(settings, decision);

  function questionOf(shown: ShownDecision): object {
    if (decision.type === "noul") {
      return { type, name, instructions: [instructions, ...meaningsOfTruth(decision)].join("\n") };
    }
    const [listKey, nameKey] = decision.type === "choice" ? ["choices", "value"] : ["levels", "label"];
    const options = namesOf(shown).map((option, index) => ({
      [nameKey]: option,
      description: descriptionOf(shown, itemAt(shown.labels, index)),
    }));
    return { type, name, instructions, [listKey]: options };
  }

  function probabilitiesIn(answer: Record<string, unknown>, shown: ShownDecision, tolerance: number) {
    if (decision.type === "noul") return fromPositive(answer.probability ?? null, shown);
    const names = namesOf(shown);
    const listed = byName(answer.probabilities, decision.type === "choice" ? "value" : "label");
    const distribution = distributionOver(listed, names, tolerance);
    requireTopChoice(answer.choice, names, distribution, tolerance);
    return byLabel(distribution, shown.labels);
  }

  return {
    provider: "openai",
    retries: "openai",
    path: "/decisions",
    capabilities: { seesInput: true, seesLabels: decision.type !== "noul" },
    details: { api: "decisions", instructions },
    write: ({ decision: shown, input }, model) =>
      requestText({ model }, settings.extra_body, { input: textOf(input), questions: [questionOf(shown)] }),
    read(response, { decision: shown }, { probability_tolerance }) {
      const answer = onlyAnswer(response.json, name);
      if (answer.type === "refusal") throw new BackendError("the model refused to answer the question");
      if (answer.type !== type) throw new InvalidResponse(`the answer's type is ${quote(answer.type)}, not ${type}`);
      return {
        probabilities: probabilitiesIn(answer, shown, probability_tolerance),
        modelVersion: member(response.json, "model"),
        metadata: callFacts(response),
      };
    },
  };
}

/** A predicate has no labels, so their descriptions become part of its instructions. */
function meaningsOfTruth(decision: Decision): string[] {
  return ["True", "False"].flatMap((truth, position) => {
    const description = descriptionOf(decision, itemAt(decision.labels, position));
    return description === undefined ? [] : `${truth} means: ${description}`;
  });
}

function onlyAnswer(json: unknown, name: string): Record<string, unknown> {
  const answers = member(json, "answers");
  const answer: unknown = Array.isArray(answers) && answers.length === 1 ? answers[0] : undefined;
  if (isObject(answer) && (answer.name ?? name) === name) return answer;
  throw new InvalidResponse(`the response does not have exactly one answer, to the question ${quote(name)}`);
}

/** Only text is sent, and to this API the boolean `true` is another option than the text "true". */
function byName(items: unknown, nameKey: string): Record<string, unknown> {
  if (!Array.isArray(items)) throw new InvalidResponse("the answer has no list of probabilities");
  return keyedOnce(
    items.map((item) => {
      const name = member(item, nameKey);
      if (typeof name === "string") return [name, member(item, "probability")];
      throw new InvalidResponse(`each of the answer's probabilities needs a ${nameKey} that is text`);
    }),
  );
}
