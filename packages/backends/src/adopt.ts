import { type BackendConfig, DecGuardError } from "@decguard/contracts";
import { ANSWER_FORMS, type Answering, answersUnlessDefault, isObject, quote } from "@decguard/contracts/internal";
import type { AnyBackend } from "./backend.js";
import { type Health, healthSchema } from "./backend-info.js";
import { tooLate, withDeadline } from "./deadline.js";
import { describeBackend } from "./describe.js";
import { type Driver, timed } from "./driver.js";
import { keepText, pluginScrubber } from "./redact.js";
import type { DecisionRequest } from "./request.js";

/** Where a plugin's backend came from. An instance made in code has none. */
export interface Origin {
  name: string;
  config: BackendConfig;
  /** The plugin's package and version. */
  release: string;
}

export function isBackend(value: unknown): value is AnyBackend {
  return isObject(value) && typeof value.predict === "function";
}

/** Drives other people's code, which gets copies of what it is asked, a time limit, and defaults for what it lacks. */
export function adopt(
  backend: AnyBackend,
  origin?: Origin,
  scrub = origin ? pluginScrubber(origin.config) : keepText,
): Driver {
  const declared = origin && { name: origin.name, provider: origin.config.provider, model: origin.config.model };
  const describe = () => describeBackend(backend, declared, scrub);
  // Taken now, because what a backend says of itself may change once its model is loaded.
  const identity = origin ? { ...origin, config: { ...origin.config, workers: undefined } } : describe();
  return {
    capabilities: {
      seesLabels: backend.capabilities?.seesLabels !== false,
      seesInput: backend.capabilities?.seesInput !== false,
      ...(backend.capabilities?.seesFields && { seesFields: backend.capabilities.seesFields }),
      ...declaredAnswers(backend),
    },
    describe,
    identity: () => identity,
    scrub,
    async call(request, { timeout_s: timeoutS }) {
      const reply = await withDeadline(timeoutS, request.signal, (controller) => {
        const copy = copyOf(request, controller);
        return timed(() => backend.predict(copy));
      });
      // No timer can fire while a synchronous model works.
      if (reply.latencyMs > timeoutS * 1000) throw tooLate(timeoutS);
      return reply;
    },
    healthcheck: (signal, { timeout_s }) => withDeadline(timeout_s, signal, () => healthOf(backend)),
    async close() {
      await backend.close?.();
    },
  };
}

function declaredAnswers({ capabilities }: AnyBackend): Answering {
  const answers = capabilities?.answers ?? "distribution";
  if (ANSWER_FORMS.includes(answers)) return answersUnlessDefault({ answers });
  throw new DecGuardError(
    "usage",
    `a backend's answers must be label, confidence or distribution, got ${quote(answers)}`,
  );
}

export async function healthOf(backend: AnyBackend): Promise<Health> {
  if (typeof backend.healthcheck !== "function") return { status: "unknown" };
  const said = await backend.healthcheck();
  const status = healthSchema.shape.status.safeParse(said?.status).data;
  if (!status) throw new TypeError('healthcheck() must return { status: "ok" | "unhealthy" | "unknown" }');
  return said.detail ? { status, detail: String(said.detail) } : { status };
}

function copyOf({ caseId, decision, input }: DecisionRequest, controller: AbortController): DecisionRequest {
  const { labels, positions, descriptions } = decision;
  return {
    caseId,
    decision: {
      ...decision,
      labels: [...labels],
      positions: [...positions],
      ...(descriptions && { descriptions: { ...descriptions } }),
    },
    input: typeof input === "string" ? input : structuredClone(input),
    // Node makes the signal when it is first read, which takes longer than all the rest of a call.
    get signal() {
      return controller.signal;
    },
  };
}
