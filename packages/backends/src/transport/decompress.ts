import { brotliDecompressSync, unzipSync } from "node:zlib";
import { LIMITS } from "@decguard/contracts/internal";
import { headerOf, type ResponseHeaders } from "./exchange.js";

const DECOMPRESSORS = new Map([
  ["gzip", unzipSync],
  ["x-gzip", unzipSync],
  ["deflate", unzipSync],
  ["br", brotliDecompressSync],
]);

/**
 * The body without its `Content-Encoding`, or undefined if that would pass the limit on an answer's size. A body that
 * does not decode is left as it came, since a proxy may have decoded it and kept the header.
 */
export function decompress(body: Buffer, headers: ResponseHeaders): Buffer | undefined {
  const encoding = headerOf(headers, "content-encoding");
  if (encoding === "") return body;
  const codings = encoding.toLowerCase().split(",");
  let decoded = body;
  try {
    for (const coding of codings.reverse()) {
      decoded = DECOMPRESSORS.get(coding.trim())?.(decoded, { maxOutputLength: LIMITS.responseBytes }) ?? decoded;
    }
  } catch (error) {
    return error instanceof RangeError ? undefined : body;
  }
  return decoded;
}
