import { isObject } from "./is-object.js";
import type { Path } from "./issues.js";
import { LIMITS, nestsTooDeep } from "./limits.js";
import { invalid, type Source } from "./source.js";

/** The maps whose keys are a provider's, a paraphraser's or a check's own settings. `*` is any one step. */
const OPEN_MAPS = ["backend", "backends.*", "properties.paraphrase.source", "audit.checks.*"];

/** Where a number or a boolean is really text, and so keeps the way it was written: `1.10`, `007`, `True`. */
const TEXT_PLACES = [
  "schema_version",
  "decision.name",
  "decision.type",
  "decision.description",
  "decision.*.*",
  "*.segment_by.*",
  "production.segments.*",
  "dataset.columns.*",
  "dataset.columns.input.*",
  "policy.routes.*.when.selected_in.*",
  "properties.label_format.aliases.*.*",
  "properties.monotonic.label",
  "audit.favourable.*",
  "audit.positive",
  "audit.groups.*.map.*",
  ...["backend", "backends.*"].flatMap((backend) =>
    ["model", "model_version", "label_map.*", "probabilities_order.*", "rules.*.contains"].map(
      (setting) => `${backend}.${setting}`,
    ),
  ),
].map((place) => place.split("."));

const OPEN_PLACES = OPEN_MAPS.map((place) => place.split("."));

const startsWith = (path: Path, place: string[]) => place.every((step, i) => step === "*" || step === path[i]);

/**
 * A copy of the document in the form that the schema takes. A key set to `null` is absent. A key with nothing after it
 * is an empty map, so that an emptied section is fine while `min_accuracy:` is an error and not a dropped gate.
 */
export function normalise(source: Source): unknown {
  if (nestsTooDeep(source.value)) {
    throw invalid(source, "contract", [{ path: [], message: `nested more than ${LIMITS.nesting} levels deep` }]);
  }

  function copy(value: unknown, path: Path): unknown {
    if (Array.isArray(value)) return value.map((item, index) => copy(item, [...path, index]));
    if (isObject(value)) {
      const entries = Object.entries(value).map(([key, item]) => [key, copyMember(item, [...path, key])]);
      return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
    }
    const isText = TEXT_PLACES.some((place) => place.length === path.length && startsWith(path, place));
    if (!isText || (typeof value !== "number" && typeof value !== "boolean")) return value;
    return source.written(path) ?? String(value);
  }

  function copyMember(value: unknown, path: Path): unknown {
    const insideSetting = OPEN_PLACES.some((place) => path.length > place.length + 1 && startsWith(path, place));
    if (value !== null || insideSetting) return copy(value, path);
    return source.written(path) === "" ? {} : undefined;
  }

  return copy(source.value, []);
}
