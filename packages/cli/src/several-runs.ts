import type { Format } from "@decguard/sdk";
import type { TestPlan } from "@decguard/sdk/internal";
import type { ExitCodeRule, Sdk } from "./command.js";
import { inertLines, UsageError } from "./errors.js";
import type { Host } from "./host.js";
import { ProgressDisplay } from "./progress.js";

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
  const { renderTogether, runEach } = await import("@decguard/sdk/internal");
  const isShownAtTheEnd = format === "markdown" || format === "junit";
  const progress = new ProgressDisplay(host);
  const watch = { signal: host.signal, onProgress: progress.update, onNotice: progress.notice };
  const outcomes = await runEach(plan, watch, async ({ title, document, error, path }) => {
    progress.reset();
    if (error !== undefined) host.err(inertLines(`error: ${title}: ${error}`));
    if (!document || isShownAtTheEnd) return;
    if (format === "text") await host.out(inertLines(`== ${title}`));
    const pieces = await sdk.renderPieces(document, format, { colour: host.colour, width: host.width, path });
    for (const piece of pieces) await host.out(piece);
    if (format === "text") await host.out("\n");
  }).finally(() => progress.close());

  if (isShownAtTheEnd) await host.out(renderTogether(outcomes, format));
  const verdicts = outcomes.map(({ title, document, error }) => ({
    title,
    document: error === undefined ? document : undefined,
  }));
  const lines = verdicts.map(
    ({ title, document }) => `${(document?.status ?? "error").toUpperCase().padEnd(5)}  ${title}`,
  );
  if (format === "text") await host.out(inertLines([`== ${verdicts.length} runs`, ...lines].join("\n")));
  const documents = verdicts.flatMap(({ document }) => document ?? []);
  return documents.length < verdicts.length ? 2 : exitCodeOf(documents);
}
