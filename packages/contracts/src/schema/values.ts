import { isObject, quote } from "@decguard/policy/internal";
import { z } from "zod";
import { ANSWER_FORMS } from "../decision/answer-form.js";

export const name = z.string().regex(/^[A-Za-z0-9][A-Za-z0-9_.-]*$/, {
  error: ({ input }) =>
    `must start with a letter or digit, and hold only A-Z a-z 0-9 _ . -, got ${quote(unescapeKey(String(input)))}`,
});

export const text = z.string().min(1);
export const label = text.refine((value) => value === value.trim(), "must not start or end with a space");
export const share = z.number().min(0).max(1);
export const amount = z.number().min(0);
export const count = z.int().min(0);

/** A list with no repeats. */
export function distinct<Item extends z.ZodType>(item: Item) {
  return z.array(item).superRefine((items, context) => {
    const seen = new Set<unknown>();
    items.forEach((value, index) => {
      if (seen.has(value)) context.addIssue({ code: "custom", path: [index], message: `repeats "${value}"` });
      seen.add(value);
    });
  });
}

const ESCAPED_PROTO = "\0__proto__";
export const unescapeKey = (key: string) => (key === ESCAPED_PROTO ? "__proto__" : key);

/** A map without the key is not copied: a report has three maps for each case. */
function renameKey<Value>(map: Record<string, Value>, from: string, to: string): Record<string, Value> {
  if (!Object.hasOwn(map, from)) return map;
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key === from ? to : key, value]));
}

/** A map keyed by users' text. `z.record` alone drops `__proto__`, so that key passes through under another name. */
export function textMap<Value, Written>(value: z.ZodType<Value, Written>, key: z.ZodString = z.string()) {
  const escaped = (input: Record<string, Written>) =>
    isObject(input) ? renameKey(input, "__proto__", ESCAPED_PROTO) : input;
  return z.preprocess(escaped, z.record(key, value)).transform((map) => renameKey(map, ESCAPED_PROTO, "__proto__"));
}

/** What a model is asked about, as a document stores it. */
export const inputSchema = z.union([z.string(), textMap(z.unknown())]);

export const answerForm = z.enum(ANSWER_FORMS);

/** The `answers` setting of a backend or a log. */
export const answersSetting = answerForm
  .default("distribution")
  .describe("What an answer holds: only a label, a label and its confidence, or a probability for every label.");
