import { amount, isObject } from "@decguard/contracts/internal";
import { z } from "zod";
import { type Answered, answerOf, inOwnField, type ModelAnswer } from "./result.js";
import { usageFigure } from "./usage.js";

export const priceSchema = z
  .strictObject({
    input_per_million: amount.optional().describe("The cost of a million input tokens."),
    output_per_million: amount.optional().describe("The cost of a million output tokens."),
    per_call: amount.optional().describe("The cost of a call, besides that of its tokens."),
  })
  .refine((price) => Object.keys(price).length > 0, "needs input_per_million, output_per_million or per_call");

export type Price = z.output<typeof priceSchema>;

/**
 * The answer with its cost at this price in `metadata.usage.cost`, unless it reports a cost of its own. An answer that
 * does not count the tokens which have a price stays as it is: its cost is unknown, which is not the same as 0.
 */
export function withPrice<Holder extends Answered>(holder: Holder, price: Price | undefined): Holder {
  const answer = answerOf(holder);
  if (!price || !answer || usageFigure(answer, "cost") !== undefined) return holder;
  const cost = costOf(answer, price);
  if (cost === undefined) return holder;
  const { metadata } = answer;
  const usage = { ...(isObject(metadata.usage) && metadata.usage), cost };
  return { ...holder, ...inOwnField({ ...answer, metadata: { ...metadata, usage } }) };
}

function costOf(answer: ModelAnswer, { input_per_million = 0, output_per_million = 0, per_call = 0 }: Price) {
  const input = input_per_million === 0 ? 0 : usageFigure(answer, "input_tokens");
  const output = output_per_million === 0 ? 0 : usageFigure(answer, "output_tokens");
  if (input === undefined || output === undefined) return undefined;
  const cost = per_call + (input * input_per_million + output * output_per_million) / 1e6;
  // Prices are decimals. Without rounding, 0.1 + 0.2 would break a limit of 0.3.
  return Number(cost.toPrecision(15));
}
