import { sha256 } from "@decguard/contracts/internal";

/** Tells two versions of a source file apart, but not two checkouts of one that differ in their line ends. */
export function sourceHash(source: string): string {
  return sha256(source.replaceAll("\r\n", "\n"));
}
