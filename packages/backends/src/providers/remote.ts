import type { Decision } from "@decguard/contracts";
import { type Issue, itemAt, label, notALabel, quote, text, textMap } from "@decguard/contracts/internal";
import { type Driver, type Limits, SEES_ALL } from "../driver.js";
import type { Capabilities, DecisionRequest, ShownDecision } from "../request.js";
import { readVariable, variableValue } from "../transport/credentials.js";
import { Endpoint, type EndpointOptions, type JsonResponse } from "../transport/endpoint.js";
import { checkEndpoint, type EndpointSettings, endpointSchema, maxRetries } from "../transport/settings.js";
import { parseHttpUrl, queryWithoutCredentials, variableName, withoutQuery } from "../transport/url-rules.js";
import { type ProviderContext, providerSchema } from "./provider.js";

export const remoteSchema = endpointSchema.extend({
  model_env: variableName.optional().describe("The environment variable that names the model, in place of model."),
  label_map: textMap(label).optional().describe("The backend's label → the contract's, one to one."),
  ...providerSchema.shape,
});

/** The settings of a hosted model, which is told in words what to decide. */
export const hostedSchema = remoteSchema.extend({
  max_retries: maxRetries(2),
  instructions: text.optional().describe("What the model is asked. Default decision.description."),
});

interface Renaming {
  label_map?: Record<string, string> | undefined;
}

type RemoteSettings = EndpointSettings & Renaming & { model_env?: string | undefined };

export function* checkRemote(settings: RemoteSettings, { decision, model }: ProviderContext): Iterable<Issue> {
  const { labels } = decision;
  yield* checkEndpoint(settings);
  if (model !== null && settings.model_env !== undefined) {
    yield { path: ["model_env"], message: "give model or model_env, not both" };
  }
  const entries = Object.entries(settings.label_map ?? {});
  const mappedFrom = new Map(entries.toReversed().map(([theirs, ours]) => [ours, theirs]));
  for (const [theirs, ours] of entries) {
    const path = ["label_map", theirs];
    const first = mappedFrom.get(ours);
    if (!labels.includes(ours)) yield { path, message: notALabel(ours, labels) };
    else if (first !== theirs)
      yield { path, message: `${quote(first)} maps to ${quote(ours)} too; it must be one to one` };
    else if (labels.includes(theirs) && !mappedFrom.has(theirs)) {
      yield { path, message: `leaves the backend no name for the contract's ${quote(theirs)}; map that label too` };
    }
  }
}

export function* checkHosted(
  settings: RemoteSettings & { instructions?: string | undefined },
  context: ProviderContext,
): Iterable<Issue> {
  const { decision, model } = context;
  yield* checkRemote(settings, context);
  if (model === null && settings.model_env === undefined) yield { path: ["model"], message: "is required" };
  if (!settings.instructions && !decision.description) {
    yield { path: ["instructions"], message: "is required, unless the decision has a description" };
  }
}

/** For an API that asks a yes/no question without its labels. */
export function* checkUnsentLabels({ label_map = {} }: Renaming, { type }: Decision): Iterable<Issue> {
  if (type === "noul" && Object.keys(label_map).length > 0) {
    yield { path: ["label_map"], message: "does not apply to a noul decision, whose labels are not sent" };
  }
}

/** Returns a function that gives the shown labels the backend's names, except those that fuzzing has reworded. */
export function labelNamer({ label_map = {} }: Renaming, { labels }: Decision) {
  const theirs = new Map(Object.entries(label_map).map(([theirs, ours]) => [ours, theirs]));
  if (theirs.size === 0) return (shown: ShownDecision) => shown.labels;
  return (shown: ShownDecision): readonly string[] =>
    shown.labels.map((label, index) => {
      const isReworded = label !== itemAt(labels, itemAt(shown.positions, index));
      return (!isReworded && theirs.get(label)) || label;
    });
}

export function descriptionOf({ descriptions = {} }: Decision, label: string): string | undefined {
  return Object.hasOwn(descriptions, label) ? descriptions[label] : undefined;
}

/** What one provider says over the shared transport. */
export interface Protocol extends EndpointOptions {
  provider: string;
  capabilities?: Capabilities;
  details?: Record<string, unknown>;
  /** Whether `write` puts the case's id in the request. Default false. */
  sendsCaseId?: boolean;
  /** The request's body, as JSON text. */
  write(request: DecisionRequest, model: string | null): string;
  /** A prediction, keyed by the shown labels. The runner validates it. */
  read(response: JsonResponse, request: DecisionRequest, limits: Limits): unknown;
}

export function remoteDriver(settings: RemoteSettings, context: ProviderContext, protocol: Protocol): Driver {
  const { provider, capabilities = SEES_ALL } = protocol;
  const { name } = context;
  const { url, url_env, model_env } = settings;
  const endpoint = new Endpoint(settings, protocol);
  const details = { ...(url_env ? { url_env } : { url: url && withoutQuery(url) }), ...protocol.details };
  const address = () => (url_env === undefined ? undefined : parseHttpUrl(process.env[url_env] ?? ""));
  const model = () => (model_env === undefined ? context.model : variableValue(model_env) || null);

  function identity() {
    // These change no answer, and may well be mended between an outage and `--resume`. So may a key in the URL.
    const { timeout_s, max_retries, retry_backoff_s, health_url, bearer_token_env, ...others } = settings;
    // It is the model that counts, not the variable that it came from.
    const { model_env: _, ...rest } = others;
    const given = address();
    return { name, provider, model: model(), settings: rest, address: given && withoutQuery(given) };
  }

  return {
    capabilities,
    describe: () => ({ name, provider, model: model(), model_version: null, details }),
    identity,
    fingerprint: () => ({ ...identity(), query: queryWithoutCredentials(address()) }),
    ignoresCaseId: !protocol.sendsCaseId,
    scrub: endpoint.scrub,
    async prepare() {
      if (model_env !== undefined) readVariable(model_env);
      await endpoint.prepare();
    },
    async call(request, limits) {
      const body = protocol.write(request, model());
      const start = performance.now();
      const response = await endpoint.post(body, request.signal);
      return { latencyMs: performance.now() - start, prediction: protocol.read(response, request, limits) };
    },
    healthcheck: (signal) => endpoint.healthcheck(signal),
    close: () => endpoint.close(),
  };
}
