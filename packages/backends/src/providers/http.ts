import { answersUnlessDefault, textMap } from "@decguard/contracts/internal";
import { z } from "zod";
import { SEES_ALL } from "../driver.js";
import type { DecisionRequest } from "../request.js";
import { capabilitiesOf, checkTemplate, fillTemplate } from "./body-template.js";
import { PROTOCOL, protocolRequest } from "./http-protocol.js";
import { checkReplySettings, holdsAnswer, movesAnswer, replyReader, replySchema } from "./http-reply.js";
import { defineProvider } from "./provider.js";
import { checkRemote, labelNamer, remoteDriver, remoteSchema } from "./remote.js";

const schema = remoteSchema.extend({
  body: z
    .union([textMap(z.unknown()), z.array(z.unknown()), z.string().regex(/^\{\{.*\}\}$/, "must be a map or a list")])
    .optional()
    .describe(
      'A JSON template for the request. A string such as "{{input}}" or "{{labels}}" is replaced by its value.',
    ),
  ...replySchema.shape,
});

export const http = defineProvider({
  schema,

  *check(settings, context) {
    yield* checkRemote(settings, context);
    if (settings.body !== undefined) yield* checkTemplate(settings.body, ["body"]);
    yield* checkReplySettings(settings, context.decision);
  },

  create(settings, context) {
    const { answers, selected_at, confidence_at, ...others } = settings;
    const { body } = settings;
    const ownShape = body !== undefined || movesAnswer(settings);
    const read = replyReader(settings, context.decision.labels, { ownShape });
    const namesOf = labelNamer(settings, context.decision);

    function write(request: DecisionRequest, model: string | null): string {
      const { caseId: case_id, decision: shown, input } = request;
      if (body === undefined) return JSON.stringify(protocolRequest(request, model, namesOf(shown)));
      const { name, type, labels, descriptions } = shown;
      const decision = { name, type, labels, descriptions };
      return JSON.stringify(fillTemplate(body, { input, labels, decision, case_id, model }));
    }

    // Settings that are not read are no part of a journal's identity.
    return remoteDriver(answers === "distribution" ? others : settings, context, {
      provider: "http",
      capabilities: { ...(body === undefined ? SEES_ALL : capabilitiesOf(body)), ...answersUnlessDefault(settings) },
      details: ownShape ? {} : { protocol: PROTOCOL },
      holdsAnswer: (json) => holdsAnswer(json, settings),
      sendsCaseId: body === undefined || JSON.stringify(body).includes("case_id"),
      write,
      read: ({ json }, { decision }) => read(json, decision),
    });
  },
});
