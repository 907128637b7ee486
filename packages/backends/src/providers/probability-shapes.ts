import { isObject, itemAt, valueFor } from "@decguard/contracts/internal";
import { InvalidResponse } from "../errors.js";
import { isScalar } from "../read-reply.js";
import type { ShownDecision } from "../request.js";
import { fromPositive, keyedOnce, member, pointerReader, pointerTo, shownLabelAt } from "./answer-shapes.js";

interface Settings {
  probabilities_at: string;
  labels_at?: string | undefined;
  probabilities_order?: string | string[] | undefined;
  label_map?: Record<string, string> | undefined;
}

/** One reply, as each shape's reader needs it. */
interface Reading {
  json: unknown;
  shown: ShownDecision;
  /** The shown label that a name of the server's stands for. */
  rename(name: unknown): string;
}

/** Returns a function from what a reply has at `probabilities_at`, in any of its shapes, to a map by the shown labels. */
export function probabilitiesReader(settings: Settings, labels: readonly string[]) {
  const { probabilities_at: pointer, labels_at, probabilities_order: order, label_map } = settings;
  const mapped = new Map(Object.entries(label_map ?? {}).map(([theirs, ours]) => [theirs, labels.indexOf(ours)]));
  const positions = Array.isArray(order) ? order.map((name) => mapped.get(name) ?? labels.indexOf(name)) : undefined;

  return (found: unknown, json: unknown, shown: ShownDecision): unknown => {
    const rename = (name: unknown) =>
      mapped.has(String(name)) ? shownLabelAt(shown, valueFor(mapped, String(name))) : String(name);
    const reading = { json, shown, rename };
    if (Array.isArray(found) && found.some(Array.isArray)) {
      throw new InvalidResponse(`the answer is a list of lists; set probabilities_at to ${pointer}/0`);
    }
    if (labels_at !== undefined) return fromParallelLists(found, pointer, labels_at, reading);
    if (typeof found === "number" && shown.type === "noul") return fromPositive(found, shown);
    if (isObject(found)) {
      refuseTwoLists(found, pointer, reading);
      return mapped.size === 0 ? found : keyedOnce(Object.entries(found).map(([name, p]) => [rename(name), p]));
    }
    if (!Array.isArray(found)) return found;
    if (found.some(isObject)) return fromItems(found, reading);
    const names = positions?.map((position) => shownLabelAt(shown, position)) ?? (order ? shown.labels : undefined);
    return fromBareList(found, names, pointer, reading);
  };
}

/** An object that has the labels in one list and their probabilities in another is no map from one to the other. */
function refuseTwoLists(found: Record<string, unknown>, pointer: string, reading: Reading): void {
  const isNumbers = (value: unknown) => Array.isArray(value) && value.every((p) => typeof p === "number");
  const numbersKey = Object.keys(found).find((key) => isNumbers(found[key]));
  if (numbersKey === undefined) return;
  const listed = labelListIn(pointer, reading);
  if (!listed) return;
  const settings = `probabilities_at: ${pointerTo(pointer, numbersKey)} and labels_at: ${listed.pointer}`;
  throw new InvalidResponse(`the answer has its labels and their probabilities in two lists; set ${settings}`);
}

const ITEM_SHAPES = [
  { name: "label", probability: "score" },
  { name: "value", probability: "probability" },
  { name: "label", probability: "probability" },
];

function fromItems(items: unknown[], { rename }: Reading) {
  const shape = ITEM_SHAPES.find(({ name, probability }) =>
    items.every((item) => isScalar(member(item, name)) && member(item, probability) !== undefined),
  );
  if (!shape) {
    throw new InvalidResponse("each item of the answer's list needs a label and a score, or a value and a probability");
  }
  return keyedOnce(items.map((item) => [rename(member(item, shape.name)), member(item, shape.probability)]));
}

function fromParallelLists(found: unknown, pointer: string, labelsAt: string, { json, rename }: Reading) {
  if (!Array.isArray(found) || found.some(isObject)) {
    throw new InvalidResponse(`labels_at needs a list of numbers at ${pointer}, and the answer has none there`);
  }
  const names = pointerReader(labelsAt)(json);
  if (!Array.isArray(names) || !names.every(isScalar)) {
    throw new InvalidResponse(`the answer has no list of labels at ${labelsAt}; check labels_at`);
  }
  if (names.length !== found.length) {
    throw new InvalidResponse(`the answer lists ${found.length} probabilities for ${names.length} labels`);
  }
  return keyedOnce(names.map((name, index) => [rename(name), found[index]]));
}

/** `names` are the shown labels in the order of `probabilities_order`, if that is set. */
function fromBareList(found: unknown[], names: readonly string[] | undefined, pointer: string, reading: Reading) {
  const { labels } = reading.shown;
  const beside = labelListIn(pointer.slice(0, pointer.lastIndexOf("/")), reading);
  if (names === undefined) {
    const advice = beside
      ? `set labels_at: ${beside.pointer}, if those are the numbers' labels`
      : "if it names their labels too, set labels_at; if their order never varies, set probabilities_order";
    throw new InvalidResponse(`the answer is a bare list of numbers; ${advice}`);
  }
  if (found.length !== labels.length) {
    throw new InvalidResponse(`the answer lists ${found.length} probabilities for ${labels.length} labels`);
  }
  // `labels` in the order shown may be an echo of the request, and a ranking may stand beside numbers in a fixed order.
  // But falling numbers beside `labels` in a third order were sorted together.
  const isInOwnOrder =
    beside?.pointer.endsWith("/labels") && !inSameOrder(beside.labels, names) && !inSameOrder(beside.labels, labels);
  if (beside && isInOwnOrder && isFalling(found)) {
    throw new InvalidResponse(
      `the answer is sorted by probability; set labels_at: ${beside.pointer} in place of probabilities_order`,
    );
  }
  return Object.fromEntries(names.map((name, index) => [name, found[index]]));
}

/** The member of the object at `pointer` that lists all the labels, if there is one. */
function labelListIn(pointer: string, { json, shown, rename }: Reading) {
  const holder = pointerReader(pointer)(json);
  for (const [key, value] of Object.entries(isObject(holder) ? holder : {})) {
    if (!Array.isArray(value) || value.length !== shown.labels.length || !value.every(isScalar)) continue;
    const labels = value.map(rename);
    const listed = new Set(labels);
    // Scores of exactly 0 and 1 can spell the labels "0" and "1".
    if (value.every((item) => typeof item === "number")) continue;
    if (shown.labels.every((label) => listed.has(label))) return { pointer: pointerTo(pointer, key), labels };
  }
  return undefined;
}

const isFalling = (numbers: unknown[]) => numbers.every((p, i) => i === 0 || Number(p) < Number(numbers[i - 1]));

const inSameOrder = (a: readonly string[], b: readonly string[]) => a.every((label, i) => label === itemAt(b, i));
