import { factorial } from "./draws.js";
import type { Property } from "./property.js";

export const optionOrder: Property<"option_order"> = {
  changes: "labels",
  nothingToChange: "the labels have no other order",
  *generate({ labels, random }) {
    const original = [...labels.keys()];
    const seen = new Set([original.join()]);
    const firsts = random.shuffle(original);
    // In each round every label comes first once, for as long as it has an unseen order to lead.
    for (let left = factorial(labels.length - 1); left > 0; left--) {
      for (const first of firsts) {
        if (first === 0 && left === 1) continue;
        const rest = original.filter((position) => position !== first);
        let positions = original;
        while (seen.has(positions.join())) positions = [first, ...random.shuffle(rest)];
        seen.add(positions.join());
        yield [{ op: "order_labels", positions }];
      }
    }
  },
};
