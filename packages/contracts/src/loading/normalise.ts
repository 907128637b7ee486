import { isObject } from "@decguard/policy/internal";
import type { Path } from "../messages/issues.js";
import { PROPERTY_NAMES } from "../schema/properties.js";
import { LIMITS, nestsTooDeep } from "../support/limits.js";
import { isAt, openMapAround, places } from "./places.js";
import { invalid, type Source } from "./source.js";

/** Where a number or a boolean is really text, and so keeps the way it was written: `1.10`, `007`, `True`. */
const TEXT_PLACES = places(
  "schema_version",
  "decision.name",
  "decision.type",
  "decision.description",
  "decision.*.*",
  "*.segment_by.*",
  "production.segments.*",
  "production.features.*",
  "dataset.rows_at",
  "dataset.columns.*",
  "dataset.columns.input.*",
  "policy.*.*.when.selected_in.*",
  "properties.label_format.aliases.*.*",
  "properties.monotonic.label",
  "audit.favourable.*",
  "audit.positive",
  "audit.accepted.*.attribute",
  "audit.accepted.*.feature",
  "audit.ignore.*",
  "audit.categorical.*",
  "audit.groups.*.map.*",
  ...["backend", "backends.*"].flatMap((backend) =>
    ["model", "model_version", "label_map.*", "probabilities_order.*", "rules.*.contains"].map(
      (setting) => `${backend}.${setting}`,
    ),
  ),
);

/** Where true or false is wanted. YAML 1.1, which the Python DecGuard reads, has more words for them. */
const FLAG_PLACES = places(
  "properties.*.enabled",
  "dataset.header",
  "dataset.quotes",
  "fuzz.minimize",
  "audit.intersectional",
  "audit.include_plugins",
  "audit.checks.*.enabled",
  "audit.checks.*.blocking",
);

const PROPERTY_PLACES = PROPERTY_NAMES.map((name) => ["properties", name]);

const FLAG_WORDS = new Map([
  ["yes", true],
  ["on", true],
  ["no", false],
  ["off", false],
]);

/** The properties with nothing after their name. The Python DecGuard takes them for not set, and so they are here. */
export function emptyProperties({ value, written }: Source): string[] {
  const properties = isObject(value) && isObject(value.properties) ? value.properties : {};
  return PROPERTY_NAMES.filter((name) => properties[name] === null && written(["properties", name]) === "");
}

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
    if (typeof value === "string" && isAt(path, FLAG_PLACES)) {
      return FLAG_WORDS.get(value.toLowerCase()) ?? value;
    }
    if (typeof value !== "number" && typeof value !== "boolean") return value;
    return isAt(path, TEXT_PLACES) ? (source.written(path) ?? String(value)) : value;
  }

  function copyMember(value: unknown, path: Path): unknown {
    if (value !== null || openMapAround(path)) return copy(value, path);
    if (source.written(path) !== "") return undefined;
    return isAt(path, PROPERTY_PLACES) ? undefined : {};
  }

  return copy(source.value, []);
}
