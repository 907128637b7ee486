import { realpath } from "node:fs/promises";
import { dirname } from "node:path";
import { isObject } from "@decguard/policy/internal";
import { valueAt } from "../files/field-path.js";
import { DecGuardError, isDecGuardError } from "../messages/errors.js";
import type { Path } from "../messages/issues.js";
import { BUILT_IN_BACKENDS } from "../schema/backend.js";
import { BUILT_IN_PARAPHRASERS } from "../schema/properties.js";
import { LIMITS, nestsTooDeep } from "../support/limits.js";
import { itemAt } from "../support/lookup.js";
import { pathFrom, rebased } from "./paths.js";
import { BACKEND_PLACES, isAt, openMapAround, PARAPHRASER_PLACES, places } from "./places.js";
import { invalid, readSource, type Source } from "./source.js";

/** One file of a contract. */
interface Layer {
  source: Source;
  /** Where its paths start, as the contract that was asked for would write it. */
  folder: string;
}

/** A contract with all that it extends, as one document. `files` are those that it took in. */
export async function withExtended(source: Source, baseDir: string): Promise<{ source: Source; files: string[] }> {
  if (!isObject(source.value) || !Object.hasOwn(source.value, "extends")) return { source, files: [] };
  const layers = await layersOf(source, baseDir);
  const files = layers.slice(0, -1).flatMap((layer) => layer.source.name ?? []);
  return { source: combine(layers, baseDir), files };
}

/**
 * Lists each file after those that it extends. One that is reached twice counts once, where it came first, so that a
 * common ancestor does not undo what a sibling changed.
 */
async function layersOf(root: Source, baseDir: string): Promise<Layer[]> {
  const layers: Layer[] = [];
  const taken = new Set<string>();

  /** `chain` has the real paths of the files that lead to this one, and its own. */
  async function collect({ source, folder }: Layer, chain: readonly string[]): Promise<void> {
    const refuse = (message: string) => invalid(source, "contract", [{ path: ["extends"], message }]);
    if (!isObject(source.value)) throw invalid(source, "contract", [{ path: [], message: "expected a map" }]);
    if (nestsTooDeep(source.value)) throw refuse(`nested more than ${LIMITS.nesting} levels deep`);

    for (const parent of [source.value.extends ?? []].flat()) {
      if (typeof parent !== "string" || parent === "") throw refuse("expected a file, or a list of files");
      const written = rebased(baseDir, folder, parent);
      const path = pathFrom(baseDir, written);
      const extended = await readExtended(path, source);
      const identity = await realpath(path);
      if (chain.includes(identity))
        throw refuse(`${path} leads back to this file, and a contract cannot extend itself`);
      if (taken.has(identity)) continue;
      taken.add(identity);
      await collect({ source: extended, folder: dirname(written) }, [...chain, identity]);
    }
    layers.push({ source, folder });
  }

  await collect({ source: root, folder: "." }, root.name === undefined ? [] : [await realpath(root.name)]);
  return layers;
}

async function readExtended(path: string, { name = "the contract" }: Source): Promise<Source> {
  try {
    return await readSource(path);
  } catch (cause) {
    if (!isDecGuardError(cause)) throw cause;
    throw new DecGuardError("contract", `${cause.message}\n  ${name} extends it`, { cause });
  }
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
  const rebase = (path: Path, written: string) =>
    rebased(baseDir, layers.findLast(statesFile(path))?.folder ?? ".", written);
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

/** Whether `null` at this path is a value to be passed on, and does not remove a key. */
function takesNull(path: Path, providerAt: ProviderAt): boolean {
  const map = openMapAround(path);
  if (!map) return false;
  const setting = path[map.length];
  return setting === "body" || setting === "extra_body" || !isBuiltIn(map, providerAt(map));
}

/** Whether the open map at this path holds the settings of one of DecGuard's own providers. */
function isBuiltIn(map: Path, provider: unknown): boolean {
  if (isAt(map, BACKEND_PLACES)) return BUILT_IN_BACKENDS.some((name) => name === provider);
  return isAt(map, PARAPHRASER_PLACES) && BUILT_IN_PARAPHRASERS.some((name) => name === provider);
}

/** Maps merge, and anything else replaces. */
function merge(below: unknown, above: unknown, path: Path, layer: { source: Source; providerAt: ProviderAt }): unknown {
  if (!isObject(above)) return above;
  // `dataset: FILE` is short for a map with a path, which the other settings of a dataset are added to.
  const inherited = isFileOrList(below) && isAt(path, [["dataset"]]) ? { path: below } : below;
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
  if (isAt(parent, BACKEND_PLACES)) return path.at(-1) === "path" && providerAt(parent) === "recorded";
  if (isAt(parent, PARAPHRASER_PLACES)) return path.at(-1) === "path" && providerAt(parent) === "file";
  return isAt(path, FILE_PLACES);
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
