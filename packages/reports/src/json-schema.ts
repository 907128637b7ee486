import { z } from "zod";

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** The JSON Schema of what `schema` accepts. `amend` may return keywords to set on any part of it. */
export function jsonSchemaOf(
  schema: z.ZodType,
  amend?: (part: unknown, found: JsonSchema) => JsonSchema | undefined,
): JsonSchema {
  const { $schema: _, ...body } = z.toJSONSchema(schema, {
    io: "input",
    override({ zodSchema, jsonSchema }) {
      // Every whole number has these bounds, and they are noise in an editor's hints.
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      Object.assign(jsonSchema, amend?.(zodSchema, jsonSchema));
    },
  });
  return body;
}
