import type { CallCount } from "@decguard/sdk";
import type { TestPlan } from "@decguard/sdk/internal";
import type { Sdk } from "./command.js";
import type { Host } from "./host.js";
import { inertLines } from "./lines.js";

/** Prints the model calls that each run would make. */
export async function showCounts({ combinations }: TestPlan, sdk: Sdk, host: Host, format: string): Promise<number> {
  for (const { contract, title, options } of combinations) {
    const calls = await sdk.countCalls(contract, options);
    const heading = combinations.length > 1 ? `${title}: ` : "";
    await showCount(calls, host, format, { heading, untilSure: options.untilSure });
  }
  return 0;
}

interface Wording {
  heading?: string;
  /** What the model is asked as it is. */
  cases?: string;
  untilSure?: boolean | undefined;
}

export async function showCount(calls: CallCount, host: Host, format: string, wording: Wording): Promise<void> {
  const { heading = "", cases = "the cases", untilSure } = wording;
  const isUpperBound = calls.most > calls.cases + (calls.spotCheck ?? 0) + (calls.audit ?? 0) || untilSure;
  const total = `${isUpperBound ? "up to " : ""}${calls.most} model calls`;
  const lines = [
    `${heading}${total}${calls.checks ? ", and any that checks make" : ""}; none was made`,
    calls.spotCheck &&
      `  ${calls.spotCheck} to spot-check the stored answers; if the model has changed, all is asked anew`,
    `  ${calls.cases} for ${cases}${untilSure ? ", if the run does not stop early" : ""}`,
    calls.pairs > 0 && `  ${calls.pairs} for the properties`,
    calls.audit && `  ${calls.audit} for the audit`,
    calls.repeats > 0 && `  up to ${calls.repeats} to ask failures again`,
    calls.shrinking > 0 && `  up to ${calls.shrinking} to shrink failures`,
    calls.paraphraser > 0 && `  and ${calls.paraphraser} calls to the paraphraser`,
    calls.checks &&
      `  the audit's ${calls.checks.join(", ")} may ask the model too, which cannot be counted; --max-calls limits it`,
  ];
  await host.out(format === "json" ? `${JSON.stringify(calls)}\n` : inertLines(lines.filter(Boolean).join("\n")));
}
