import { type Issue, share, textMap } from "@decguard/contracts/internal";
import { z } from "zod";
import { urlSchema } from "../transport/url-rules.js";
import { member } from "./answer-shapes.js";
import { chatProtocol, checkChat } from "./openai-chat.js";
import { checkDecisions, decisionsProtocol } from "./openai-decisions.js";
import { defineProvider } from "./provider.js";
import { checkHosted, hostedSchema, remoteDriver } from "./remote.js";

export const OPENAI_URL = "https://api.openai.com/v1";

const USUAL_LABEL_MASS = 0.5;

const schema = hostedSchema.extend({
  url: urlSchema.default(OPENAI_URL).describe("The API's base URL, which /chat/completions or /decisions follows."),
  api: z
    .enum(["chat", "decisions"])
    .default("chat")
    .describe("chat reads the logprobs of a chat completion, and decisions asks the Decisions API."),
  min_label_mass: share
    .default(USUAL_LABEL_MASS)
    .describe("With api: chat, an answer is invalid when the options' letters hold less probability."),
  extra_body: textMap(z.unknown()).optional().describe("Fields to add to the request or replace; null removes one."),
});

export const openai = defineProvider({
  schema,

  *check(settings, context) {
    const url = settings.url_env && settings.url === OPENAI_URL ? undefined : settings.url;
    yield* checkHosted({ ...settings, url }, context);
    if (settings.api === "chat") {
      yield* checkChat(context.decision);
      yield* changedFields(settings.extra_body, ["messages", "stream"]);
      return;
    }
    yield* checkDecisions(settings, context.decision);
    yield* changedFields(settings.extra_body, ["input", "questions", "stream"]);
    if (settings.min_label_mass !== USUAL_LABEL_MASS) {
      yield { path: ["min_label_mass"], message: "is read only with api: chat" };
    }
  },

  create(settings, context) {
    const { api, ...others } = settings;
    if (api === "decisions") return remoteDriver(settings, context, decisionsProtocol(settings, context.decision));
    // Journals of 0.1.0 hold a hash of settings that have no `api`.
    return remoteDriver(others, context, chatProtocol(settings, context.decision));
  },
});

function* changedFields(extraBody: unknown, fixed: string[]): Iterable<Issue> {
  for (const key of fixed) {
    const value = member(extraBody, key);
    if (value !== undefined && value !== false) yield { path: ["extra_body", key], message: "cannot be changed" };
  }
}
