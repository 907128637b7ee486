import { outcomeDoubt, type ProductionReport, sampleOf } from "@decguard/judge/internal";
import { counted, whole } from "@decguard/metrics/internal/figures";

/** What a reader must know of the outcomes before taking an accuracy for that of all records. */
export function outcomeFacts(report: ProductionReport): string[] {
  const facts: string[] = [];
  const sample = sampleOf(report);
  if (sample) {
    const labels = `${whole(sample.labelled)} of ${counted(sample.drawn.length, "record")} labelled`;
    facts.push(`weighted sample, ${labels}: accuracy and the counts by label are estimates for all records`);
  }
  const doubt = report.partial ? undefined : outcomeDoubt(report);
  if (doubt) {
    const isExplained = report.checks.some(({ message }) => message.includes(doubt.detail));
    facts.push(`${doubt.headline}, so accuracy is not that of all records${isExplained ? "" : `: ${doubt.detail}`}`);
  }
  return facts;
}
