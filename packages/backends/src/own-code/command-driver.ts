import { answersUnlessDefault } from "@decguard/contracts/internal";
import { type Driver, SEES_ALL } from "../driver.js";
import { InvalidResponse } from "../errors.js";
import { PROTOCOL, protocolRequest } from "../providers/http-protocol.js";
import { replyReader, replySchema } from "../providers/http-reply.js";
import { isRegression } from "../request.js";
import { CommandPool } from "./command-pool.js";
import { scriptsOf } from "./command-scripts.js";
import type { CodeContext } from "./own-code.js";
import { commandScrubber, longSecretScrubber } from "./secrets.js";

const SELECTED = { field: "selected", otherField: "probabilities", advice: "check --answers" };

/** The field that holds each form of answer, and the one that a command which gives another form would send. */
const REPLIES = {
  distribution: { field: "probabilities", otherField: "selected", advice: "check --answers" },
  confidence: SELECTED,
  label: SELECTED,
  number: { field: "value", otherField: "probabilities", advice: "check --task" },
};

/** `--command`: the `http` protocol, a line at a time. Nothing is started before the first call. */
export function commandDriver(command: string, context: CodeContext): Driver {
  const { decision, workers = 1, answers = "distribution", onNotice = () => {} } = context;
  const { field, otherField, advice } = REPLIES[isRegression(decision) ? "number" : answers];
  const scrub = commandScrubber(command);
  const pool = new CommandPool(
    { command, replyFields: [field, otherField], labels: decision.labels, scrub, onNotice },
    workers,
  );
  const read = replyReader(replySchema.parse({ answers }), decision.labels, { ownShape: false });
  const redacted = scrub(command);
  // A short value, as in `--code en`, may well choose the model, so another one makes this another command.
  const identity = {
    command: longSecretScrubber(command)(command),
    scripts: scriptsOf(command).map(({ hash }) => hash),
  };

  return {
    capabilities: { ...SEES_ALL, ...answersUnlessDefault({ answers }) },
    describe: () => ({
      name: "command",
      provider: "command",
      model: redacted,
      model_version: null,
      details: { command: redacted, protocol: PROTOCOL },
    }),
    identity: () => identity,
    scrub,
    whyUnusable: () => pool.hopeless,
    async call(request, { timeout_s: timeoutS }) {
      const { caseId, decision: shown, signal } = request;
      const line = asciiJson(protocolRequest(request, null, shown.labels));
      const { json, latencyMs } = await pool.ask({ caseId, line, timeoutS, signal });
      // The reader's own advice for this is about settings that only `http` has.
      if ((json[field] ?? null) === null) {
        throw new InvalidResponse(`the reply has ${otherField} and no ${field}; ${advice}`);
      }
      return { prediction: isRegression(decision) ? json : read(json, shown), latencyMs };
    },
    close: () => pool.close(),
  };
}

/** Reads the same in any locale, and holds no character that some reader takes for a line break, such as U+2028. */
function asciiJson(value: unknown): string {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[\u007f-\uffff]/g, escaped);
}
