import { itemAt, valueFor } from "@decguard/contracts/internal";
import { textOf } from "../fields.js";
import type { Step } from "../schema/step.js";
import { stepOf } from "../steps.js";
import { RECASE, WORD } from "../text/letter-case.js";
import { dropItems, type Pass } from "./example.js";

/** Drops edits, sentences and moved numbers, and restores labels. */
export const dropSteps: Pass = ({ input, steps }, attempt, { textField }) => {
  const recase = stepOf(steps, "recase");
  const text = textOf(input, textField);
  const parts = recase && text !== undefined ? wordEdits(text, RECASE[recase.style]) : steps;
  return dropItems(parts, (kept) => attempt({ input, steps: kept }));
};

/** A change of the whole text's case, as one edit for each word. */
function wordEdits(text: string, recase: (word: string) => string): Step[] {
  return [...text.matchAll(WORD)]
    .map(({ 0: from, index: at }) => ({ op: "edit" as const, at, from, to: recase(from) }))
    .filter(({ from, to }) => from !== to);
}

/** Moves an order of labels or keys toward the original. */
export const restoreOrder: Pass = async ({ input, steps }, attempt) => {
  const labels = stepOf(steps, "order_labels");
  if (labels) {
    await shrinkOrder(labels.positions, (positions) => attempt({ input, steps: [{ ...labels, positions }] }));
  }
  const shuffled = stepOf(steps, "order_keys");
  if (shuffled) {
    const keys = Object.keys(input);
    const positions = new Map(keys.map((key, position) => [key, position]));
    await shrinkOrder(
      shuffled.keys.map((key) => valueFor(positions, key)),
      (order) => attempt({ input, steps: [{ ...shuffled, keys: order.map((position) => itemAt(keys, position)) }] }),
    );
  }
};

/** Σ (how far each item is from home)². Undoing any one inversion lowers it. */
const disorder = (order: readonly number[]) => order.reduce((sum, item, slot) => sum + (item - slot) ** 2, 0);

/** The items of `order` at `slots` stay where they are, and the others fill the gaps in their original order. */
function pinned(order: readonly number[], slots: readonly number[]): number[] {
  const held = new Map(slots.map((slot) => [slot, order[slot]]));
  const taken = new Set(held.values());
  const rest = [...order.keys()].filter((item) => !taken.has(item));
  let next = 0;
  return order.map((_, slot) => held.get(slot) ?? itemAt(rest, next++));
}

function swapped(order: readonly number[], slot: number): number[] {
  return order.toSpliced(slot, 2, ...order.slice(slot, slot + 2).reverse());
}

async function shrinkOrder(start: readonly number[], fails: (order: number[]) => Promise<boolean>): Promise<void> {
  let best = start;
  async function offer(order: number[]): Promise<boolean> {
    const smaller = disorder(order) < disorder(best) && (await fails(order));
    if (smaller) best = order;
    return smaller;
  }
  const home = [...start.keys()];
  // Models favour the ends of a list, so one swap there is often all it takes.
  if ((await offer(swapped(home, 0))) || (await offer(swapped(home, home.length - 2)))) return;
  await dropItems(home, async (slots) => {
    const order = pinned(start, slots);
    return order.every((item, slot) => item === best[slot]) || offer(order);
  });
  for (let slot = 0; slot < best.length - 1; slot++) await offer(swapped(best, slot));
}
