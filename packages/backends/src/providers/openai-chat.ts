import type { Decision } from "@decguard/contracts";
import { byLabel, type Issue, itemAt, valueAt } from "@decguard/contracts/internal";
import { BackendError, InvalidResponse } from "../errors.js";
import type { ShownDecision } from "../request.js";
import { member } from "./answer-shapes.js";
import { extraBodyAdvice } from "./extra-body-advice.js";
import { candidatesIn, LETTERS, letterMasses } from "./logprobs.js";
import { callFacts, type OpenAiSettings, requestText, textOf } from "./openai-wire.js";
import { descriptionOf, labelNamer, type Protocol } from "./remote.js";

const REASONING_HINT =
  "a reasoning model thinks before it answers, so turn that off in extra_body or use a model that does not";

export function* checkChat({ labels }: Decision): Iterable<Issue> {
  if (labels.length <= LETTERS.length) return;
  const limit = `openai can tell at most 20 labels apart, and the decision has ${labels.length}`;
  yield { path: ["provider"], message: `${limit}; api: decisions takes more` };
}

/** A chat completion of one token, whose logprobs give the probability of each option's letter. */
export function chatProtocol(settings: OpenAiSettings & { min_label_mass: number }, decision: Decision): Protocol {
  const { min_label_mass, extra_body } = settings;
  const instructions = settings.instructions ?? decision.description;
  const namesOf = labelNamer(settings, decision);

  function systemPrompt(shown: ShownDecision): string {
    const options = namesOf(shown).map((name, index) => {
      const description = descriptionOf(shown, itemAt(shown.labels, index));
      return `${LETTERS[index]}. ${name}${description ? `: ${description}` : ""}`;
    });
    const heading = decision.type === "score" ? "Options, from lowest to highest:" : "Options:";
    const closing = "Answer with the letter of one option and nothing else.";
    return [instructions, "", heading, ...options, "", closing].join("\n");
  }

  return {
    provider: "openai",
    retries: "openai",
    path: "/chat/completions",
    details: { instructions, min_label_mass },
    advise: (message) => extraBodyAdvice(message, extra_body),
    write({ decision: shown, input }, model) {
      const messages = [
        { role: "system", content: systemPrompt(shown) },
        { role: "user", content: textOf(input) },
      ];
      const fields = { model, logprobs: true, top_logprobs: LETTERS.length, max_completion_tokens: 1 };
      return requestText(fields, extra_body, { messages });
    },
    read(response, { decision: shown }) {
      const { json, quote } = response;
      throwIfDeclined(json, quote);
      const entries = valueAt(json, ["choices", 0, "logprobs", "content", 0, "top_logprobs"]);
      if (!Array.isArray(entries) || entries.length === 0) {
        throw new InvalidResponse(`the answer has no logprobs; the server may not offer them, and ${REASONING_HINT}`);
      }
      const candidates = candidatesIn(entries, shown.labels.length);
      const masses = letterMasses(candidates, shown.labels.length);
      const total = masses.reduce((sum, mass) => sum + mass);
      if (total === 0 || total < min_label_mass) {
        const found = `the options' letters hold ${+total.toPrecision(3)} of the first token's probability`;
        throw new InvalidResponse(`${found}, and min_label_mass is ${min_label_mass}; ${REASONING_HINT}`);
      }
      const shares = masses.map((mass) => mass / total);
      return {
        probabilities: byLabel(shares, shown.labels),
        modelVersion: member(json, "model"),
        metadata: {
          label_mass: total,
          missing_labels: decision.labels.filter((_, position) => masses[shown.positions.indexOf(position)] === 0),
          ...(candidates.length < shown.labels.length && { candidates: candidates.length }),
          ...callFacts(response),
        },
      };
    },
  };
}

/** Throws when a chat completion was filtered, refused or broken off. `quote` is the endpoint's. */
export function throwIfDeclined(completion: unknown, quote: (text: string) => string): void {
  const choice = valueAt(completion, ["choices", 0]);
  const reason = member(choice, "finish_reason");
  if (reason === "content_filter") throw new BackendError("the server's content filter stopped the answer");
  if (reason === "error") throw new BackendError("the server broke the answer off with an error that it did not name");
  const refusal = valueAt(choice, ["message", "refusal"]);
  if (typeof refusal === "string" && refusal !== "") {
    throw new BackendError(`the model refused to answer: ${quote(refusal)}`);
  }
}
