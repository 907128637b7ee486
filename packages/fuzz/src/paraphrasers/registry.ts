import { issuesIn, pluginScrubber } from "@decguard/backends/internal";
import {
  type BuiltInParaphraser,
  findPlugin,
  messageOf,
  parseWith,
  type SettingsReview,
} from "@decguard/contracts/internal";
import type { z } from "zod";
import { file } from "./file.js";
import { identity } from "./identity.js";
import { openai } from "./openai.js";
import type { ParaphraserConfig } from "./paraphraser.js";
import { openPlugin } from "./plugin.js";
import type { Source } from "./source.js";

const BUILT_IN = new Map(Object.entries({ identity, file, openai } satisfies Record<BuiltInParaphraser, unknown>));

/** Each built-in paraphraser's settings, without `provider`. */
export const paraphraserSchemas: ReadonlyMap<string, z.ZodObject> = new Map(
  [...BUILT_IN].map(([name, { schema }]) => [name, schema]),
);

/** Uses no network and no credential. */
export async function openSource(config: ParaphraserConfig, baseDir: string): Promise<Source> {
  const { provider, ...settings } = config;
  const known = BUILT_IN.get(provider);
  if (known) return known.open(settings, baseDir);
  return openPlugin(findPlugin("paraphrasers", provider, baseDir, [...BUILT_IN.keys()]), config, baseDir);
}

/** For the contract loader. A paraphraser's settings are sound if it can be opened. */
export async function reviewParaphraser(
  config: ParaphraserConfig,
  { baseDir }: { baseDir: string },
): Promise<SettingsReview> {
  const { provider, ...settings } = config;
  const schema = paraphraserSchemas.get(provider);
  const issues = schema && parseWith(schema, settings).issues;
  if (issues) return { issues, schema };
  try {
    await openSource(config, baseDir);
    return { issues: [], schema };
  } catch (error) {
    const path = [provider === "file" ? "path" : "provider"];
    return { issues: issuesIn(error) ?? [{ path, message: pluginScrubber(config)(messageOf(error)) }], schema };
  }
}

/** Throws when the source lacks its credential, which is better learnt before the golden cases are paid for. */
export async function checkParaphraser(config: ParaphraserConfig, baseDir: string): Promise<void> {
  const source = await openSource(config, baseDir);
  if (source.free) return;
  await source.prepare?.();
  await source.close?.();
}

/** What a report says of the source. Other settings could hold a secret, and nothing reads them back. */
export function storedSource({ provider, model, path }: ParaphraserConfig): ParaphraserConfig {
  return { provider, ...(typeof model === "string" && { model }), ...(provider === "file" && { path }) };
}
