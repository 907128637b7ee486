import { checksSchema } from "@decguard/audit/internal";
import { providerSchemas } from "@decguard/backends/internal";
import { auditSchema, columnName, contractSchema, label, propertiesSchema } from "@decguard/contracts/internal";
import { paraphraserSchemas } from "@decguard/fuzz/internal";
import { ALL_KINDS, jsonSchemaOf } from "@decguard/reports/internal";

type JsonSchema = ReturnType<typeof jsonSchemaOf>;

/** For editors. It knows each key and its range; the rules between sections are left to `decguard validate`. */
export function contractJsonSchema(): JsonSchema {
  const { shape } = contractSchema;
  const source = propertiesSchema.shape.paraphrase.unwrap().shape.source.unwrap();
  // What the loader accepts beyond the schema: the settings that others own, and text that YAML reads as a number.
  const additions = new Map<unknown, (found: JsonSchema) => JsonSchema>([
    [shape.backend.unwrap(), (found) => byProvider(providerSchemas, found)],
    [source, (found) => byProvider(paraphraserSchemas, found)],
    [auditSchema.shape.checks, () => jsonSchemaOf(checksSchema)],
    [shape.schema_version, () => ({ type: undefined, const: undefined, enum: ["0.1", 0.1] })],
    [columnName, () => ({ type: undefined, minLength: undefined, anyOf: [{ type: "string" }, { type: "integer" }] })],
    [
      label,
      () => ({
        type: undefined,
        minLength: undefined,
        anyOf: [{ type: "string" }, { type: "number" }, { type: "boolean" }],
      }),
    ],
  ]);
  const { required, ...schema } = jsonSchemaOf(contractSchema, (zod, found) => additions.get(zod)?.(found));
  return { $schema: DRAFT, title: "DecGuard contract", ...schema, if: { required: ["extends"] }, else: { required } };
}

/** A built-in provider takes its own settings and no others. A plugin's are not known here. */
function byProvider(schemas: typeof providerSchemas, { properties: common }: JsonSchema): JsonSchema {
  const shared = Object.fromEntries(Object.keys(common ?? {}).map((key) => [key, {}]));
  const allOf = [...schemas].map(([provider, settings]) => {
    const own = jsonSchemaOf(settings);
    const chosen = { properties: { provider: { const: provider } }, required: ["provider"] };
    return { if: { not: chosen }, else: { ...own, properties: { ...shared, ...own.properties } } };
  });
  return { allOf };
}

const DRAFT = "https://json-schema.org/draft/2020-12/schema";

/** File name → schema, for the contract and every stored document. */
export function jsonSchemas(): Record<string, JsonSchema> {
  const documents = ALL_KINDS.map(({ versionKey, noun, schema }) => [
    versionKey.replace("_version", ".schema.json"),
    { $schema: DRAFT, title: `DecGuard: ${noun}`, ...jsonSchemaOf(schema) },
  ]);
  return { "contract.schema.json": contractJsonSchema(), ...Object.fromEntries(documents) };
}
