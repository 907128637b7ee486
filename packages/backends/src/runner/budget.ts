import { DecGuardError } from "@decguard/contracts";
import { optionName } from "@decguard/contracts/internal";
import { type Price, withPrice } from "../price.js";
import { type Answer, answerOf } from "../result.js";
import { usageFigure } from "../usage.js";
import { InFlight } from "./in-flight.js";

export interface BudgetLimits {
  maxCalls?: number | undefined;
  maxCost?: number | undefined;
}

/** Costs are decimals, so a sum of them may pass a limit that it equals by this share. */
const ROUNDING = 1e-9;

/**
 * Keeps a run within its calls and its money. A call's cost is known only afterwards, so the next is expected to cost
 * the mean of those before it. The run is stopped only when no call is in flight, so that none is paid for and then lost.
 */
export class Budget {
  readonly #maxCalls: number;
  readonly #maxCost: number;
  readonly #price: Price | undefined;
  readonly #inFlight = new InFlight();
  #calls = 0;
  /** The calls whose cost is known, their total and the dearest. */
  #costed = 0;
  #total = 0;
  #dearest: number;
  /** Calls that have probably been billed, though nothing says for how much. */
  #uncosted = 0;
  #cannotKnowCost = false;

  constructor({ maxCalls = Infinity, maxCost = Infinity }: BudgetLimits, price: Price | undefined) {
    this.#maxCalls = maxCalls;
    this.#maxCost = maxCost;
    this.#price = price;
    this.#dearest = price?.per_call ?? 0;
  }

  /** Makes the call once there is room for it, or rejects if there never will be. */
  async spend<Outcome extends { answer: Answer }>(call: () => Promise<Outcome>): Promise<Outcome> {
    while (!this.#hasRoom()) {
      if (this.#inFlight.count === 0) throw new DecGuardError("usage", this.#whyStopped());
      await this.#inFlight.nextEnd();
    }
    this.#calls++;
    return this.#inFlight.track(async () => {
      const outcome = await call();
      if (this.#maxCost < Infinity) this.#charge(outcome.answer);
      return outcome;
    });
  }

  #hasRoom(): boolean {
    if (this.#calls >= this.#maxCalls) return false;
    if (this.#maxCost === Infinity) return true;
    if (this.#cannotKnowCost || this.#maxCost === 0) return false;
    // Concurrency grows with the costs that are known, so that a first cheap answer does not let many dear ones start.
    if (this.#inFlight.count >= Math.max(1, this.#costed)) return false;
    const next = this.#costed > 0 ? this.#total / this.#costed : this.#dearest;
    return this.#spent() + this.#inFlight.count * this.#dearest + next <= this.#maxCost * (1 + ROUNDING);
  }

  #spent(): number {
    return this.#total + this.#uncosted * this.#dearest;
  }

  #charge(ended: Answer): void {
    const answer = answerOf(withPrice(ended, this.#price));
    const cost = answer && usageFigure(answer, "cost");
    if (cost !== undefined) {
      this.#costed++;
      this.#total += cost;
      this.#dearest = Math.max(this.#dearest, cost);
    } else if (answer || ended.error?.kind === "invalid_response" || ended.error?.kind === "timeout") {
      this.#uncosted++;
    }
    if (answer && cost === undefined && this.#total === 0) this.#cannotKnowCost = true;
  }

  #whyStopped(): string {
    const maxCost = optionName("maxCost");
    if (this.#calls >= this.#maxCalls) return `${optionName("maxCalls")} ${this.#maxCalls} is used up`;
    if (this.#cannotKnowCost) {
      const lack = this.#price
        ? "does not count the tokens that have a price"
        : "reports none, and the backend has no price";
      return `${maxCost} needs the cost of a call, but an answer ${lack}; set price, or use ${optionName("maxCalls")}`;
    }
    const spent = Number(this.#spent().toPrecision(6));
    return `stopped at ${maxCost} ${this.#maxCost}: ${this.#calls} calls have cost ${spent}, and another would pass it`;
  }
}
