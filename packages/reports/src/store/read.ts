import { DecGuardError } from "@decguard/contracts";
import { isDecGuardError, messageOf, readText } from "@decguard/contracts/internal";
import { JsonReader } from "./json-reader.js";

/** The JSON in a file of any size: one document, or several one after another, as partial reports are collected. */
export async function readJson(
  path: string,
  { bytes }: { bytes?: AsyncIterable<Uint8Array> } = {},
): Promise<unknown[]> {
  const reader = new JsonReader();
  try {
    for await (const piece of readText(path, { bytes })) reader.add(piece);
    return reader.documents();
  } catch (cause) {
    if (isDecGuardError(cause)) throw cause;
    throw new DecGuardError("report", `${path} is not a JSON report: ${messageOf(cause)}`, { cause });
  }
}
