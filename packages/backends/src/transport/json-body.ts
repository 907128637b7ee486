import { nestsTooDeep, quote, repeatedKey } from "@decguard/contracts/internal";
import { InvalidResponse } from "../errors.js";
import type { Scrub } from "../redact.js";
import { decompress } from "./decompress.js";
import { type Answered, headerOf } from "./exchange.js";

const utf8 = new TextDecoder("utf-8", { fatal: true });

export const tooLarge = (url: string) => new InvalidResponse(`the answer from ${url} is larger than 8 MB`);

/** The JSON of a 2xx response from `url`. Throws an `InvalidResponse` that quotes nothing of the body. */
export function readJson({ body, headers }: Answered, url: string, scrub: Scrub): unknown {
  const bytes = decompress(body, headers);
  if (!bytes) throw tooLarge(url);
  let text: string;
  let json: unknown;
  try {
    text = utf8.decode(bytes);
    json = JSON.parse(text);
  } catch {
    const undecoded = bytes === body ? scrub(headerOf(headers, "content-encoding")) : "";
    throw new InvalidResponse(`the answer from ${url} is not JSON${notJsonHint(bytes, undecoded)}`);
  }
  if (nestsTooDeep(json)) throw new InvalidResponse(`the answer from ${url} is nested too deep`);
  const repeated = repeatedKey(text, json);
  if (repeated !== undefined) {
    throw new InvalidResponse(`the answer from ${url} repeats the key ${quote(scrub(repeated))}`);
  }
  return json;
}

function notJsonHint(body: Buffer, encoding: string): string {
  if (body.length === 0) return "; it is empty";
  if (body.toString("latin1", 0, 100).trimStart().startsWith("<")) return "; it looks like HTML, so check the URL";
  if (body.includes("NaN")) return "; it holds NaN, which JSON does not have";
  if (encoding === "" || encoding === "identity") return "";
  return `; its Content-Encoding ${quote(encoding)} could not be decoded, so try headers: {Accept-Encoding: identity}`;
}
