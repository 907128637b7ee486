import type { Format } from "@decguard/sdk";
import type { RunOutcome, TestPlan } from "@decguard/sdk/internal";
import { type ExitCodeRule, type Sdk, showDocument } from "./command.js";
import { UsageError } from "./errors.js";
import type { Host } from "./host.js";
import { inertLines } from "./lines.js";
import { withProgress } from "./progress.js";

/** Runs each contract with each backend, shows every result, and gives the worst exit code. */
export async function runSeveral(
  plan: TestPlan,
  sdk: Sdk,
  host: Host,
  format: Format,
  exitCodeOf: ExitCodeRule,
): Promise<number> {
  if (format === "html")
    throw new UsageError("--format html shows one run; write a page for each with -o '{name}-{backend}.html'");
  const isShownAtTheEnd = format === "markdown" || format === "junit";
  async function show({ title, document, error, path }: RunOutcome): Promise<void> {
    if (error !== undefined) host.err(inertLines(`error: ${title}: ${error}`));
    if (!document || isShownAtTheEnd) return;
    if (format === "text") await host.out(inertLines(`== ${title}`));
    await showDocument(sdk, host, document, format, path);
    if (format === "text") await host.out("\n");
  }
  const outcomes = await withProgress(host, (watch, resetProgress) =>
    sdk.runEach(plan, watch, (outcome) => {
      resetProgress();
      return show(outcome);
    }),
  );

  if (isShownAtTheEnd) await host.out(sdk.renderTogether(outcomes, format));
  if (format === "text") await host.out(inertLines([`== ${outcomes.length} runs`, ...outcomes.map(lineOf)].join("\n")));
  const documents = outcomes.flatMap((outcome) => savedDocument(outcome) ?? []);
  return documents.length < outcomes.length ? 2 : exitCodeOf(documents);
}

/** A run whose report could not be saved counts as an error. */
const savedDocument = ({ document, error }: RunOutcome) => (error === undefined ? document : undefined);

function lineOf(outcome: RunOutcome): string {
  const status = savedDocument(outcome)?.status ?? "error";
  return `${status.toUpperCase().padEnd(5)}  ${outcome.title}`;
}
