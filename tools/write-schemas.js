// Writes schemas/ from the zod schemas. test/schemas.test.ts fails when the two differ.
import { mkdirSync, writeFileSync } from "node:fs";
import { jsonSchemas } from "../packages/sdk/dist/internal.js";

const folder = new URL("../schemas/", import.meta.url);
mkdirSync(folder, { recursive: true });
for (const [name, schema] of Object.entries(jsonSchemas())) {
  writeFileSync(new URL(name, folder), `${JSON.stringify(schema, null, 2)}\n`);
}
