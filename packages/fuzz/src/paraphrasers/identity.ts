import { z } from "zod";
import { builtIn } from "./source.js";

/** Asks the same again, which finds a model that does not repeat itself. */
export const identity = builtIn(z.strictObject({}), async () => ({
  free: true,
  paraphrases: (count) => () => Array.from({ length: count }, (_, nth) => ({ op: "repeat", number: nth + 1 })),
}));
