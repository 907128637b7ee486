import { type Issue, parseWith } from "@decguard/contracts/internal";
import { z } from "zod";
import type { BackendContext } from "../backend.js";
import type { Driver } from "../driver.js";
import { type Price, priceSchema } from "../price.js";

export interface ProviderContext extends BackendContext {
  model: string | null;
  /** How far a distribution's sum may be from 1. */
  tolerance: number;
}

/** A built-in provider, with the type of its settings hidden so that one table can hold them all. */
export interface Provider {
  schema: z.ZodObject;
  /** Everything that is wrong with the settings and, if nothing is, the way to a driver. */
  read(settings: Record<string, unknown>, context: ProviderContext): { issues: Issue[]; create?: () => Driver };
}

/** The settings of every built-in provider. */
export const providerSchema = z.strictObject({
  price: priceSchema
    .optional()
    .describe("What the model costs, for the answers whose cost the server does not report."),
});

/** A provider is never given its price, so the price cannot become part of a driver's identity. */
export function defineProvider<Settings extends { price?: Price | undefined }>(definition: {
  schema: z.ZodType<Settings> & z.ZodObject;
  /** The rules that span settings, or that depend on the decision. */
  check?(settings: Settings, context: ProviderContext): Iterable<Issue>;
  create(settings: Omit<Settings, "price">, context: ProviderContext): Driver;
}): Provider {
  const { schema, check = () => [], create } = definition;
  const parse = (settings: unknown) => parseWith(schema, settings);
  return {
    schema,
    read(settings, context) {
      const { value, issues = [] } = parse(settings);
      // The rules still run on the settings that are sound, so that all problems are reported at once.
      const isSound = (key: unknown) => !issues.some(({ path }) => path[0] === key);
      const sound = value ?? parse(Object.fromEntries(Object.entries(settings).filter(([key]) => isSound(key)))).value;
      const broken = sound ? [...check(sound, context)].filter(({ path }) => isSound(path[0])) : [];
      if (!value || broken.length > 0) return { issues: [...issues, ...broken] };
      const { price, ...unpriced } = value;
      return { issues, create: () => ({ answersFrom: "settings", ...create(unpriced, context), price }) };
    },
  };
}
