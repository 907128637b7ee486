import { textMap } from "@decguard/contracts/internal";
import { z } from "zod";

/**
 * A section of a contract, as a document keeps it. The stored format is any map, so a new gate or setting changes no
 * document's schema. Reading the map takes this release's `meaning` of the section, which refuses every key that it
 * does not know: a gate that was passed over could turn a FAIL into a PASS.
 */
export function storedSettings<Settings>(meaning: z.ZodType<Settings, Record<string, unknown>>) {
  return textMap(z.unknown()).pipe(meaning).describe("Settings from the contract. See contract.schema.json.");
}
