import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  visit,
  type YAMLMap,
} from "yaml";
import type { Path } from "../messages/issues.js";
import { LIMITS } from "../support/limits.js";

type Report = (node: unknown, message: string) => void;

/** How often aliases may repeat one value. It is the `yaml` library's own bound. */
const MOST_REPEATS = 100;

/**
 * Puts each alias's target in its place. Left to the library, this takes a walk of the document for each alias, and
 * has no bound when the target is an empty list.
 */
export function inlineAliases(document: Document): void {
  const anchors = new Map<string, Node>();
  const repeats = new Map<Node, number>();
  let values = 0;
  visit(document, {
    Node(_, node) {
      if (isAlias(node)) return anchors.get(node.source) ?? fail(`*${node.source} has no anchor above it`);
      // No file within the size limit holds this many values without aliases.
      if (++values > 2 * LIMITS.contractBytes) fail("its aliases expand too far");
      if (!node.anchor) return undefined;
      const count = repeats.get(node) ?? 0;
      if (count === 0) anchors.set(node.anchor, node);
      if (count > MOST_REPEATS) fail(`its aliases repeat &${node.anchor} more than ${MOST_REPEATS} times`);
      repeats.set(node, count + 1);
      return undefined;
    },
  });
}

function fail(message: string): never {
  throw new RangeError(message);
}

/** Gives each key the text that it was written with, and reports tags, repeated keys and keys that are slips of the pen. */
export function tidyKeys(document: Document, report: Report): void {
  const anchored = new Set<Node>();
  visit(document, {
    Node(_, node) {
      if (anchored.has(node)) return visit.SKIP;
      if (node.anchor) anchored.add(node);
      if (node.tag) report(node, `YAML tags are not allowed (${node.tag})`);
      if (isMap(node)) takeOutSlips(node, report);
      const seen = new Set<unknown>();
      for (const { key } of isMap(node) ? node.items : []) {
        if (!isScalar(key))
          report(isNode(key) ? key : node, "a key must be text; put quotes around values such as {{input}}");
        else if (!isMergeKey(key)) {
          key.value = key.source ?? key.value;
          if (seen.has(key.value)) report(key, `${key.value}: repeated key`);
          seen.add(key.value);
        }
      }
      return undefined;
    },
  });
}

/** Between braces YAML takes these for keys with no value: `{ min_accuracy:0.9 }`, and the 9 of `{ min_accuracy: 0,9 }`. */
const SLIPS: [RegExp, string][] = [
  [/[:=]/, "write a setting as name: value, with a space after the colon"],
  [/^\d+$/, "a comma ends the value before it; write a number as 0.9 or 1000"],
  [/[^\w.-]/, "has no value; write a setting as name: value, and put quotes around text that holds a comma"],
];

function takeOutSlips(map: YAMLMap, report: Report): void {
  map.items = map.items.filter(({ key, value }) => {
    const written = value === null && isScalar(key) && key.type === "PLAIN" ? (key.source ?? "") : "";
    const [, advice] = SLIPS.find(([pattern]) => pattern.test(written)) ?? [];
    if (advice) report(key, `${written}: ${advice}`);
    return !advice;
  });
}

const isMergeKey = (key: unknown) => isScalar(key) && typeof key.value === "symbol";

/** Follows `path` as far as it exists. `marker` is the last key or list item on the way, where a message points. */
export function descend(document: Document, path: Path): { node: unknown; marker: unknown; found: boolean } {
  let node: unknown = document.contents;
  let marker = node;
  for (const step of path) {
    const item = isSeq(node) ? node.items[Number(step)] : undefined;
    const next = isMap(node) ? pairsOf(node).get(String(step)) : isNode(item) && { key: item, value: item };
    if (!next) return { node, marker, found: false };
    marker = next.key;
    node = next.value;
  }
  return { node, marker, found: true };
}

const indexes = new WeakMap<YAMLMap, Map<unknown, Pair>>();

/** Key → its pair, with merged ones. A map's own keys win, and then the earlier merge. */
function pairsOf(map: YAMLMap): Map<unknown, Pair> {
  let index = indexes.get(map);
  if (!index) {
    const merged = map.items.flatMap(({ key, value }) =>
      isMergeKey(key) ? (isSeq(value) ? value.items : [value]) : [],
    );
    index = new Map(merged.reverse().flatMap((other) => (isMap(other) ? [...pairsOf(other)] : [])));
    for (const pair of map.items) if (isScalar(pair.key)) index.set(pair.key.value, pair);
    indexes.set(map, index);
  }
  return index;
}
