import type { AnswerForm, BackendConfig } from "@decguard/contracts";
import { isObject, type PluginEntry } from "@decguard/contracts/internal";
import { healthOf } from "./adopt.js";
import type { AnyBackend, BackendContext } from "./backend.js";
import type { BackendInfo, Health } from "./backend-info.js";
import { type Declared, describeBackend } from "./describe.js";
import { type Reply, timed } from "./driver.js";
import { callErrorOf, InvalidResponse, statusOf } from "./errors.js";
import { type ModuleTarget, moduleBackend } from "./own-code/load-module.js";
import { instantiate } from "./plugin.js";
import { asJsonObject } from "./read-reply.js";
import type { DecisionRequest } from "./request.js";
import type { CallError } from "./result.js";

/** All that a thread needs to make its own instance of a plugin's or a module's backend. */
export type Recipe =
  | { entry: PluginEntry; config: BackendConfig; context: BackendContext }
  | { module: ModuleTarget; answers: AnswerForm | undefined };

function backendFrom(recipe: Recipe): Promise<AnyBackend> {
  if ("module" in recipe) return moduleBackend(recipe.module, recipe.answers);
  return instantiate(recipe.entry, recipe.config, recipe.context);
}

function declaredIn(recipe: Recipe): Declared {
  if ("module" in recipe) return {};
  return { name: recipe.context.name, provider: recipe.config.provider, model: recipe.config.model };
}

export type Task =
  { job: "load" | "healthcheck" | "close" } | { job: "predict"; request: Omit<DecisionRequest, "signal"> };

/** An error crosses as data, because cloning one loses its kind. */
export interface TaskResult {
  reply?: Reply;
  health?: Health;
  info?: BackendInfo;
  error?: CallError & { status: number | undefined };
}

/** Returns the function that does one thread's tasks. */
export function hostedBackend(recipe: Recipe): (task: Task) => Promise<TaskResult> {
  let loading: Promise<AnyBackend> | undefined;
  let described = false;

  async function perform(task: Task): Promise<TaskResult> {
    loading ??= backendFrom(recipe);
    const backend = await loading;
    const describe = () => describeBackend(backend, declaredIn(recipe));
    if (task.job === "close") await backend.close?.();
    if (task.job === "healthcheck") return { health: await healthOf(backend), info: describe() };
    if (task.job !== "predict") return {};
    // It never aborts: a thread that runs out of time is ended instead.
    const { signal } = new AbortController();
    const { prediction, latencyMs } = await timed(() => backend.predict({ ...task.request, signal }));
    const info = described ? undefined : describe();
    described = true;
    return { reply: { prediction: portable(prediction), latencyMs }, info };
  }

  return (task) => perform(task).catch((thrown) => ({ error: { ...callErrorOf(thrown), status: statusOf(thrown) } }));
}

/** The parts of a prediction that count, in a form that can cross to the main thread and be judged the same there. */
function portable(prediction: unknown): unknown {
  if (!isObject(prediction)) return null;
  const { probabilities, selected, confidence, value, model, modelVersion, metadata = null } = prediction;
  const json = metadata === null ? null : asJsonObject(metadata);
  try {
    return { ...structuredClone({ probabilities, selected, confidence, value, model, modelVersion }), metadata: json };
  } catch {
    throw new InvalidResponse("the answer holds a function or another value that is not data");
  }
}
