import type { Path } from "../messages/issues.js";

/** A pattern of paths in a contract, in which `*` is any one step. */
type Place = readonly string[];

/** Each is written as `backends.*.model`. */
export function places(...written: string[]): Place[] {
  return written.map((place) => place.split("."));
}

export const BACKEND_PLACES = places("backend", "backends.*");
export const PARAPHRASER_PLACES = places("properties.paraphrase.source");

/** The maps whose keys are a provider's, a paraphraser's or a check's own settings. */
const OPEN_PLACES = [...BACKEND_PLACES, ...PARAPHRASER_PLACES, ...places("audit.checks.*")];

export function isAt(path: Path, candidates: readonly Place[]): boolean {
  return candidates.some(
    (place) => path.length === place.length && place.every((step, index) => step === "*" || step === path[index]),
  );
}

/** The path of the open map, if `path` leads into the value of one of its settings. */
export function openMapAround(path: Path): Path | undefined {
  const place = OPEN_PLACES.find((open) => path.length > open.length + 1 && isAt(path.slice(0, open.length), [open]));
  return place && path.slice(0, place.length);
}
