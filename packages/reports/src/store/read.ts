import { DecGuardError } from "@decguard/contracts";
import { isDecGuardError, messageOf, readText } from "@decguard/contracts/internal";
import { JsonReader } from "./json-reader.js";
import { repeatSharer } from "./share-repeats.js";

interface ReadOptions {
  bytes?: AsyncIterable<Uint8Array>;
  /** Whether nothing will change the rows, which may then share memory. */
  onlyToRead?: boolean;
}

/** The JSON in a file of any size: one document, or several one after another, as partial reports are collected. */
export async function readJson(path: string, { bytes, onlyToRead = false }: ReadOptions = {}): Promise<unknown[]> {
  const reader = new JsonReader(onlyToRead ? repeatSharer() : undefined);
  try {
    for await (const piece of readText(path, { bytes })) reader.add(piece);
    return reader.documents();
  } catch (cause) {
    if (isDecGuardError(cause)) throw cause;
    throw new DecGuardError("report", `${path} is not a JSON report: ${messageOf(cause)}`, { cause });
  }
}
