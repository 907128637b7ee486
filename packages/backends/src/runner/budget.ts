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
 * Keeps a run within its calls and its money. A call's cost is known only afterwards, so each is expected to cost the
 * mean of those before it. The run is stopped only when no call is in flight, so that none is paid for and then lost.
 */
export class Budget {
  readonly #maxCalls: number;
  readonly #maxCost: number;
  readonly #price: Price | undefined;
  readonly #inFlight = new InFlight();
  #calls = 0;
  /** The calls whose cost is known, and their total. */
  #costed = 0;
  #total = 0;
  /** Calls that have probably been billed, though nothing says for how much. */
  #uncosted = 0;
  #cannotKnowCost = false;

  constructor({ maxCalls = Infinity, maxCost = Infinity }: BudgetLimits, price: Price | undefined) {
    this.#maxCalls = maxCalls;
    this.#maxCost = maxCost;
    this.#price = price;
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
    // Until one cost is known, calls go one at a time.
    if (this.#costed === 0) return this.#inFlight.count === 0 && this.#maxCost > 0 && !this.#cannotKnowCost;
    return this.#costAfter(this.#inFlight.count + 1) <= this.#maxCost * (1 + ROUNDING);
  }

  #costAfter(moreCalls: number): number {
    return this.#costed === 0 ? 0 : this.#total + ((this.#uncosted + moreCalls) * this.#total) / this.#costed;
  }

  #charge(ended: Answer): void {
    const answer = answerOf(withPrice(ended, this.#price));
    const cost = answer && usageFigure(answer, "cost");
    if (cost !== undefined) {
      this.#costed++;
      this.#total += cost;
    } else if (answer || ended.error?.kind === "invalid_response" || ended.error?.kind === "timeout") {
      this.#uncosted++;
    }
    if (answer && this.#costed === 0) this.#cannotKnowCost = true;
  }

  #whyStopped(): string {
    const maxCost = optionName("maxCost");
    if (this.#calls >= this.#maxCalls) return `${optionName("maxCalls")} ${this.#maxCalls} is used up`;
    if (this.#cannotKnowCost) {
      const lack = this.#price
        ? "does not count the tokens that have a price"
        : "reports none, and the backend has no price";
      return `${maxCost} needs the cost of a call, but the first answer ${lack}; set price, or use ${optionName("maxCalls")}`;
    }
    const spent = Number(this.#costAfter(0).toPrecision(6));
    return `stopped at ${maxCost} ${this.#maxCost}: ${this.#calls} calls have cost ${spent}, and another would pass it`;
  }
}
