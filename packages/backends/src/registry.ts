import { type BackendConfig, DecGuardError } from "@decguard/contracts";
import {
  type BuiltInBackend,
  findPlugin,
  forModel,
  isDecGuardError,
  messageOf,
  optionName,
  type SettingsReview,
} from "@decguard/contracts/internal";
import type { z } from "zod";
import { adopt } from "./adopt.js";
import type { BackendContext } from "./backend.js";
import { closeDriver, type Driver } from "./driver.js";
import { host } from "./host-pool.js";
import { OWN_CODE } from "./own-code/own-code.js";
import { instantiate } from "./plugin.js";
import { http } from "./providers/http.js";
import { mock } from "./providers/mock.js";
import { openai } from "./providers/openai.js";
import type { Provider } from "./providers/provider.js";
import { recorded } from "./providers/recorded.js";
import { systemone } from "./providers/systemone.js";
import { pluginScrubber } from "./redact.js";
import { issuesIn, settingsError, settingsOf } from "./settings.js";

const BUILT_IN = new Map<string, Provider>(
  Object.entries({ mock, http, systemone, openai, recorded } satisfies Record<BuiltInBackend, unknown>),
);

/** Each built-in provider's settings, without `provider`, `model` and `workers`. */
export const providerSchemas: ReadonlyMap<string, z.ZodObject> = new Map(
  [...BUILT_IN].map(([name, { schema }]) => [name, schema]),
);

/** The seconds that one attempt may take, or null if nothing limits it. A backend given in code has no `config`. */
export function callTimeout(config: BackendConfig | undefined, evaluation: { timeout_s: number }): number | null {
  const schema = config && providerSchemas.get(config.provider);
  if (!schema) return evaluation.timeout_s;
  const seconds = schema.shape.timeout_s?.parse(config.timeout_s);
  return typeof seconds === "number" ? seconds : null;
}

/** Without a tolerance the widest applies here. The runner holds every answer to the contract's in any case. */
type Context = BackendContext & { tolerance?: number };

/** Touches no network, credential or model. The `Runner` that is given the driver closes it. */
export async function createBackend(config: BackendConfig, given: Context): Promise<Driver> {
  const context = { ...given, decision: forModel(given.decision) };
  const { name, baseDir, tolerance = 0.1 } = context;
  if (config.provider === OWN_CODE) {
    const code = `${optionName("module")} or ${optionName("command")}`;
    throw new DecGuardError("usage", `the backend ${name} is your own code; name that with ${code}`);
  }
  const provider = BUILT_IN.get(config.provider);
  if (provider) {
    const { issues, create } = provider.read(settingsOf(config), {
      ...context,
      tolerance,
      model: config.model ?? null,
    });
    if (config.workers !== undefined) {
      const message = `is for plugin backends; ${config.provider} runs as many calls as evaluation.max_concurrency`;
      issues.push({ path: ["workers"], message });
    }
    if (!create || issues.length > 0) throw settingsError(name, issues);
    return create();
  }
  const entry = findPlugin("backends", config.provider, baseDir, [...BUILT_IN.keys()]);
  try {
    const origin = { name, config, release: `${entry.package} ${entry.version}` };
    const driver = adopt(await instantiate(entry, config, context), origin);
    if (config.workers === undefined) return driver;
    return host(driver, config.workers, { entry, config, context: { name, decision: context.decision, baseDir } });
  } catch (error) {
    if (isDecGuardError(error)) throw error;
    // The error is not kept as the `cause`, because a debug trace would print it with its credentials.
    const why = pluginScrubber(config)(messageOf(error));
    throw new DecGuardError("plugin", `${entry.package} refused its settings: ${why}`);
  }
}

/** For the contract loader. A backend's settings are sound if it can be created. */
export async function reviewBackend(config: BackendConfig, context: Context): Promise<SettingsReview> {
  if (config.provider === OWN_CODE) return { issues: ownCodeIssues(config, context.name) };
  const schema = providerSchemas.get(config.provider);
  try {
    const driver = await createBackend(config, context);
    await closeDriver(driver).catch(() => {});
    return { issues: [], schema };
  } catch (error) {
    return { issues: issuesIn(error) ?? [{ path: ["provider"], message: messageOf(error) }], schema };
  }
}

function ownCodeIssues({ provider: _, ...settings }: BackendConfig, name: string): SettingsReview["issues"] {
  if (name === "default") {
    return [
      { path: ["provider"], message: "goes under backends; when your code is the default model, leave backend out" },
    ];
  }
  return Object.keys(settings).map((key) => ({ path: [key], message: `unknown field; ${OWN_CODE} has no settings` }));
}
