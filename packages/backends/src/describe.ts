import { isObject } from "@decguard/contracts/internal";
import type { AnyBackend } from "./backend.js";
import type { BackendInfo } from "./backend-info.js";
import { readMetadata } from "./read-reply.js";
import { keepText, type Scrub } from "./redact.js";

/** What the contract says about a backend. It outranks the backend's own word on its name and provider. */
export interface Declared {
  name?: string;
  provider?: string;
  model?: string | undefined;
}

/** Never throws: a faulty `metadata()` must not cost a finished run its report. */
export function describeBackend(backend: AnyBackend, declared: Declared = {}, scrub: Scrub = keepText): BackendInfo {
  const said: Record<string, unknown> = {};
  let details = {};
  try {
    const metadata: unknown = backend.metadata?.();
    if (isObject(metadata)) Object.assign(said, metadata);
    details = readMetadata(said.details, scrub);
  } catch {
    // The defaults stand.
  }
  const firstText = (...values: unknown[]) => {
    const value = values.find((value) => typeof value === "string" || typeof value === "number");
    return value === undefined ? null : scrub(String(value));
  };
  return {
    name: declared.name ?? firstText(said.name, backend.name) ?? "default",
    provider: declared.provider ?? firstText(said.provider, Object(backend.constructor).provider) ?? "custom",
    model: firstText(said.model, backend.model, declared.model),
    model_version: firstText(said.modelVersion, said.model_version),
    details,
  };
}
