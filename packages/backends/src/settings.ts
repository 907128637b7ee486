import { DecGuardError } from "@decguard/contracts";
import {
  below,
  didYouMean,
  formatIssue,
  type Issue,
  isObject,
  type Path,
  parseWith,
} from "@decguard/contracts/internal";
import { z } from "zod";

export type StandardSchemaResult<Output> =
  | { readonly value: Output; readonly issues?: undefined }
  | {
      readonly issues: readonly {
        readonly message: string;
        readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
      }[];
    };

/** The part of https://standardschema.dev that is used here. */
export interface StandardSchema<Output> {
  readonly "~standard": {
    readonly validate: (value: unknown) => StandardSchemaResult<Output> | Promise<StandardSchemaResult<Output>>;
  };
}

/** The keys of a backend that are DecGuard's, not its provider's. */
const SHARED_KEYS = ["provider", "model", "workers"];

export function settingsOf(config: object, alsoKeep: readonly string[] = []): Record<string, unknown> {
  const entries = Object.entries(config);
  return Object.fromEntries(entries.filter(([key]) => !SHARED_KEYS.includes(key) || alsoKeep.includes(key)));
}

/**
 * A provider's settings, parsed by a zod schema or any other Standard Schema. Throws with every problem at once. A key
 * that the schema would drop is refused, so a misspelt setting never falls back to its default.
 */
export function validateSettings<Output>(
  schema: StandardSchema<Output>,
  config: object,
  { name = "default" }: { name?: string } = {},
): Output {
  const declared = declaredKeys(schema);
  const settings = settingsOf(config, declared);
  const result = schema["~standard"].validate(settings);
  if (result instanceof Promise) throw new TypeError("a schema for settings must not be asynchronous");
  let issues: Issue[];
  if (schema instanceof z.ZodType) {
    issues = [...((result.issues && parseWith(schema, settings).issues) ?? []), ...droppedKeys(schema, settings, [])];
  } else if (result.issues) {
    issues = result.issues.map(({ message, path = [] }) => ({ message, path: path.map(stepOf) }));
  } else {
    issues = unknownKeys(settings, [...declared, ...Object.keys(Object(result.value))], []);
  }
  if (result.issues || issues.length > 0) throw settingsError(name, issues);
  return result.value;
}

/** It carries its issues, so that the contract loader can give each a line and a column. */
export function settingsError(name: string, issues: Issue[]): DecGuardError {
  const lines = below(name === "default" ? ["backend"] : ["backends", name], issues).map(formatIssue);
  return Object.assign(new DecGuardError("contract", lines.join("\n")), { issues });
}

const carriedIssues = z.object({
  kind: z.literal("contract"),
  issues: z.array(z.object({ path: z.array(z.union([z.string(), z.number()])), message: z.string() })).min(1),
});

export const issuesIn = (error: unknown): Issue[] | undefined => carriedIssues.safeParse(error).data?.issues;

function stepOf(step: PropertyKey | { key: PropertyKey }): string | number {
  const key = typeof step === "object" ? step.key : step;
  return typeof key === "number" ? key : String(key);
}

/** zod calls an object's members `shape`, and valibot `entries`. */
function declaredKeys(schema: object): string[] {
  if (schema instanceof z.ZodPipe) return declaredKeys(schema.in);
  const members = ("shape" in schema && schema.shape) || ("entries" in schema && schema.entries);
  return isObject(members) ? Object.keys(members) : [];
}

/** The keys, at any depth, that a plain `z.object` strips. zod's `instanceof` goes by traits, so any copy of it fits. */
function droppedKeys(schema: unknown, value: unknown, path: Path): Issue[] {
  if (schema instanceof z.ZodPipe) return droppedKeys(schema.in, value, path);
  if (schema instanceof z.ZodType && "innerType" in schema.def) return droppedKeys(schema.def.innerType, value, path);
  if (schema instanceof z.ZodUnion) {
    const meant = schema.options.find((option) => z.safeParse(option, value).success);
    return droppedKeys(meant, value, path);
  }
  if (schema instanceof z.ZodArray && Array.isArray(value)) {
    return value.flatMap((item, index) => droppedKeys(schema.element, item, [...path, index]));
  }
  if (!isObject(value)) return [];
  if (schema instanceof z.ZodRecord) {
    return Object.entries(value).flatMap(([key, item]) => droppedKeys(schema.valueType, item, [...path, key]));
  }
  if (!(schema instanceof z.ZodObject)) return [];
  return [
    ...(schema.def.catchall ? [] : unknownKeys(value, Object.keys(schema.shape), path)),
    ...Object.entries(schema.shape).flatMap(([key, member]) => droppedKeys(member, value[key], [...path, key])),
  ];
}

function unknownKeys(value: object, known: string[], path: Path): Issue[] {
  return Object.keys(value)
    .filter((key) => !known.includes(key))
    .map((key) => ({ path: [...path, key], message: `unknown field${didYouMean(key, known)}` }));
}
