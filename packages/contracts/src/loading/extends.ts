import { realpath } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { valueAt } from "../files/field-path.js";
import { DecGuardError, isDecGuardError } from "../messages/errors.js";
import type { Path } from "../messages/issues.js";
import { isObject } from "../support/is-object.js";
import { LIMITS, nestsTooDeep } from "../support/limits.js";
import { itemAt } from "../support/lookup.js";
import { isAt, isInsideSetting, places } from "./places.js";
import { invalid, readSource, type Source } from "./source.js";

/** One file of a contract, with the folder that its paths start from. */
interface Layer {
  source: Source;
  folder: string;
}

/** A contract with all that it extends, as one document. `files` are those that it took in. */
export async function withExtended(source: Source, baseDir: string): Promise<{ source: Source; files: string[] }> {
  if (!isObject(source.value) || !Object.hasOwn(source.value, "extends")) return { source, files: [] };
  const layers: Layer[] = [];
  await collect({ source, folder: baseDir }, [], layers, new Set());
  const files = layers.slice(0, -1).flatMap((layer) => layer.source.name ?? []);
  return { source: combine(layers, baseDir), files };
}

/**
 * Lists each file after those that it extends. One that is reached twice counts once, where it came first, so that a
 * common ancestor does not undo what a sibling changed.
 */
async function collect(layer: Layer, chain: readonly string[], layers: Layer[], taken: Set<string>): Promise<void> {
  const { source, folder } = layer;
  const refuse = (message: string) => invalid(source, "contract", [{ path: ["extends"], message }]);
  if (!isObject(source.value)) throw invalid(source, "contract", [{ path: [], message: "expected a map" }]);
  if (nestsTooDeep(source.value)) throw refuse(`nested more than ${LIMITS.nesting} levels deep`);
  const parents = [source.value.extends ?? []].flat();
  const here = source.name === undefined ? chain : [...chain, await realpath(source.name)];

  for (const parent of parents) {
    if (typeof parent !== "string" || parent === "") throw refuse("expected a file, or a list of files");
    const path = isAbsolute(parent) ? parent : join(folder, parent);
    const extended = await readSource(path).catch((error: unknown) => {
      if (!isDecGuardError(error)) throw error;
      throw new DecGuardError("contract", `${error.message}\n  ${source.name ?? "the contract"} extends it`, {
        cause: error,
      });
    });
    const identity = await realpath(path);
    if (here.includes(identity)) throw refuse(`${path} leads back to this file, and a contract cannot extend itself`);
    if (taken.has(identity)) continue;
    taken.add(identity);
    await collect({ source: extended, folder: dirname(path) }, here, layers, taken);
  }
  layers.push(layer);
}

function combine(layers: readonly Layer[], baseDir: string): Source {
  const root = itemAt(layers, layers.length - 1).source;
  /** The last file that states the most of a path. */
  const ownerOf = (path: Path) =>
    layers.reduce((owner, layer) =>
      depthIn(layer.source.value, path) >= depthIn(owner.source.value, path) ? layer : owner,
    );
  const providerAt = (path: Path) => valueAt(ownerOf([...path, "provider"]).source.value, [...path, "provider"]);

  const merged = layers.reduce<unknown>(
    (below, { source }) => merge(below, source.value, [], { source, providerAt }),
    {},
  );
  const statesFile = (path: Path) => (layer: Layer) =>
    [path, path.slice(0, -1)].some((at) => isFileOrList(valueAt(layer.source.value, at)));
  const rebase = (path: Path, written: string) => {
    const toFolder = relative(baseDir, layers.findLast(statesFile(path))?.folder ?? baseDir);
    // With forward slashes, so that the contract has one hash on every system.
    return toFolder === "" || isAbsolute(written) ? written : join(toFolder, written).split(sep).join("/");
  };
  const inFile = ({ source }: Layer) => (source === root ? {} : { file: source.name });
  return {
    name: root.name,
    value: withPathsFrom(merged, [], rebase, providerAt),
    faults: layers.flatMap((layer) => layer.source.faults.map((fault) => ({ ...fault, ...inFile(layer) }))),
    written: (path) => ownerOf(path).source.written(path),
    place(issue) {
      const owner = ownerOf(issue.path);
      return { ...owner.source.place(issue), ...inFile(owner) };
    },
  };
}

type ProviderAt = (path: Path) => unknown;

const PROVIDER_PLACES = places("backend", "backends.*", "properties.paraphrase.source");
const BUILT_IN_PROVIDERS: unknown[] = ["mock", "http", "systemone", "openai", "recorded", "identity", "file"];
const [CHECK_PLACE = []] = places("audit.checks.*");

/** Whether `null` at this path is a value to be passed on, and does not remove a key. */
function takesNull(path: Path, providerAt: ProviderAt): boolean {
  const place = PROVIDER_PLACES.find((candidate) => isInsideSetting(path, candidate));
  if (!place) return isInsideSetting(path, CHECK_PLACE);
  const setting = path[place.length];
  return (
    setting === "body" ||
    setting === "extra_body" ||
    !BUILT_IN_PROVIDERS.includes(providerAt(path.slice(0, place.length)))
  );
}

/** Maps merge, and anything else replaces. */
function merge(below: unknown, above: unknown, path: Path, layer: { source: Source; providerAt: ProviderAt }): unknown {
  if (!isObject(above)) return above;
  // `dataset: FILE` is short for a map with a path, which the other settings of a dataset are added to.
  const inherited = isFileOrList(below) && isAt(path, ["dataset"]) ? { path: below } : below;
  const members = new Map(Object.entries(isObject(inherited) ? inherited : {}));
  for (const [key, value] of Object.entries(above)) {
    const at = [...path, key];
    if (path.length === 0 && key === "extends") continue;
    if (value !== null || takesNull(at, layer.providerAt)) members.set(key, merge(members.get(key), value, at, layer));
    else if (layer.source.written(at) !== "") members.delete(key);
    // A key with nothing after it is an empty map. It adds nothing to a map, and is an error where a value belongs.
    else if (!isObject(members.get(key))) members.set(key, null);
  }
  return Object.fromEntries(members);
}

const FILE_PLACES = places("dataset", "dataset.path", "audit.reference", "audit.model_card");

const isFileOrList = (value: unknown) => typeof value === "string" || Array.isArray(value);

function namesAFile(path: Path, providerAt: ProviderAt): boolean {
  const parent = path.slice(0, -1);
  if (PROVIDER_PLACES.some((place) => isAt(parent, place))) {
    return path.at(-1) === "path" && (providerAt(parent) === "recorded" || providerAt(parent) === "file");
  }
  return FILE_PLACES.some((place) => isAt(path, place));
}

/** A copy in which every file is named from the folder of the contract that was asked for. */
function withPathsFrom(
  value: unknown,
  path: Path,
  rebase: (path: Path, written: string) => string,
  providerAt: ProviderAt,
): unknown {
  const copy = (member: unknown, step: string | number) => withPathsFrom(member, [...path, step], rebase, providerAt);
  // The files of a list all come from the layer that states the list.
  if (Array.isArray(value) && namesAFile(path, providerAt)) {
    return value.map((file) => withPathsFrom(file, path, rebase, providerAt));
  }
  if (Array.isArray(value)) return value.map(copy);
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, copy(member, key)]));
  return typeof value === "string" && value !== "" && namesAFile(path, providerAt) ? rebase(path, value) : value;
}

/** How many steps of a path exist in a document. */
function depthIn(document: unknown, path: Path): number {
  const missing = path.findIndex((_, index) => valueAt(document, path.slice(0, index + 1)) === undefined);
  return missing < 0 ? path.length : missing;
}
