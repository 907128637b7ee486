import { factorial } from "./draws.js";
import type { Property } from "./property.js";

/** JavaScript keeps such keys first and ascending whatever we do, so a backend would never see them move. */
const isIndex = (key: string) => /^(0|[1-9]\d*)$/.test(key) && Number(key) < 2 ** 32 - 1;

export const keyOrder: Property<"key_order"> = {
  changes: "input",
  nothingToChange: "the input is not an object with two keys that can change places",
  *generate({ input, random }) {
    const keys = typeof input === "string" ? [] : Object.keys(input);
    const fixed = keys.filter(isIndex);
    const movable = keys.filter((key) => !isIndex(key));
    const seen = new Set([JSON.stringify(movable)]);
    for (const orders = factorial(movable.length); seen.size < orders; ) {
      const order = random.shuffle(movable);
      if (seen.has(JSON.stringify(order))) continue;
      seen.add(JSON.stringify(order));
      yield [{ op: "order_keys", keys: [...fixed, ...order] }];
    }
  },
};
