import { byLabel, itemAt, share, textMap } from "@decguard/contracts/internal";
import { z } from "zod";
import { InvalidResponse } from "../errors.js";
import { urlSchema } from "../transport/url-rules.js";
import { member, pointerReader } from "./answer-shapes.js";
import { defineProvider } from "./provider.js";
import { checkHosted, descriptionOf, hostedSchema, labelNamer, remoteDriver } from "./remote.js";

export const OPENAI_URL = "https://api.openai.com/v1";

/** The options are lettered. The API gives log-probabilities for twenty tokens at most, so there are twenty letters. */
const LETTERS = [..."ABCDEFGHIJKLMNOPQRST"];
/** The log-probability that stands for "too unlikely to say". */
const ABSENT = -9999;
const REASONING_HINT =
  "a reasoning model thinks before it answers, so turn that off in extra_body or use a model that does not";

const schema = hostedSchema.extend({
  url: urlSchema.default(OPENAI_URL).describe("The API's base URL, which /chat/completions follows."),
  min_label_mass: share.default(0.5).describe("An answer is invalid when the options' letters hold less probability."),
  extra_body: textMap(z.unknown()).optional().describe("Fields to add to the request or replace; null removes one."),
});

const topLogprobsIn = pointerReader("/choices/0/logprobs/content/0/top_logprobs");

export const openai = defineProvider({
  schema,

  *check(settings, context) {
    const url = settings.url_env && settings.url === OPENAI_URL ? undefined : settings.url;
    yield* checkHosted({ ...settings, url }, context);
    const { length } = context.decision.labels;
    if (length > LETTERS.length) {
      yield { path: ["provider"], message: `openai can tell at most 20 labels apart, and the decision has ${length}` };
    }
    for (const key of ["messages", "stream"]) {
      if (member(settings.extra_body, key) !== undefined && member(settings.extra_body, key) !== false) {
        yield { path: ["extra_body", key], message: "cannot be changed" };
      }
    }
  },

  create(settings, context) {
    const { decision, model } = context;
    const { min_label_mass, extra_body } = settings;
    const instructions = settings.instructions ?? decision.description;
    const namesOf = labelNamer(settings, decision);
    const all = { model, logprobs: true, top_logprobs: LETTERS.length, max_completion_tokens: 1, ...extra_body };
    const fields = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null));
    return remoteDriver(settings, context, {
      provider: "openai",
      retries: "hosted",
      path: "/chat/completions",
      details: { instructions, min_label_mass },
      write({ decision: shown, input }) {
        const options = namesOf(shown).map((name, index) => {
          const description = descriptionOf(shown, itemAt(shown.labels, index));
          return `${LETTERS[index]}. ${name}${description ? `: ${description}` : ""}`;
        });
        const heading = decision.type === "score" ? "Options, from lowest to highest:" : "Options:";
        const system = [
          instructions,
          "",
          heading,
          ...options,
          "",
          "Answer with the letter of one option and nothing else.",
        ];
        const messages = [
          { role: "system", content: system.join("\n") },
          { role: "user", content: typeof input === "string" ? input : JSON.stringify(input) },
        ];
        return JSON.stringify({ ...fields, messages });
      },
      read({ json, headers }, { decision: shown }) {
        const masses = letterMasses(topLogprobsIn(json), shown.labels.length);
        const total = masses.reduce((sum, mass) => sum + mass);
        if (total === 0 || total < min_label_mass) {
          const found = `the options' letters hold ${+total.toPrecision(3)} of the first token's probability`;
          throw new InvalidResponse(`${found}, and min_label_mass is ${min_label_mass}; ${REASONING_HINT}`);
        }
        const usage = member(json, "usage");
        return {
          probabilities: byLabel(
            masses.map((mass) => mass / total),
            shown.labels,
          ),
          modelVersion: member(json, "model"),
          metadata: {
            label_mass: total,
            missing_labels: decision.labels.filter((_, position) => masses[shown.positions.indexOf(position)] === 0),
            request_id: member(json, "id") ?? headers["x-request-id"],
            upstream_provider: member(json, "provider") ?? undefined,
            usage: usage
              ? {
                  input_tokens: member(usage, "prompt_tokens"),
                  output_tokens: member(usage, "completion_tokens"),
                  cost: member(usage, "cost"),
                }
              : undefined,
          },
        };
      },
    });
  },
});

/** The probability that the first token spells each letter, in whichever case and with whatever space around it. */
function letterMasses(entries: unknown, count: number): number[] {
  if (!Array.isArray(entries) || entries.length === 0) {
    throw new InvalidResponse(`the answer has no logprobs; the server may not offer them, and ${REASONING_HINT}`);
  }
  const masses = new Array<number>(count).fill(0);
  for (const entry of entries) {
    const token = member(entry, "token");
    const logprob = member(entry, "logprob");
    const index =
      typeof token === "string" && /^\s*[a-z]\s*$/i.test(token) ? LETTERS.indexOf(token.trim().toUpperCase()) : -1;
    const mass = masses[index];
    // JSON has no -Infinity, and some servers write null for it.
    if (mass === undefined || logprob === null) continue;
    // A certain token can come out a rounding error above 0.
    if (typeof logprob !== "number" || logprob > 1e-3) {
      throw new InvalidResponse(`the logprob of ${LETTERS[index]} is not a number of at most 0`);
    }
    if (logprob > ABSENT) masses[index] = mass + Math.exp(logprob);
  }
  return masses;
}
