import type { Path } from "../messages/issues.js";

/** Places in a contract, written as `backends.*.model`, where `*` is any one step. */
export function places(...written: string[]): string[][] {
  return written.map((place) => place.split("."));
}

export function isAt(path: Path, place: readonly string[]): boolean {
  return path.length === place.length && place.every((step, index) => step === "*" || step === path[index]);
}

/** Whether a path leads into the value of one of the settings in the map at `place`. */
export function isInsideSetting(path: Path, place: readonly string[]): boolean {
  return path.length > place.length + 1 && isAt(path.slice(0, place.length), place);
}
