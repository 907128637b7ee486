import type { ProductionReport } from "@decguard/judge/internal";
import { counted, percent, whole } from "@decguard/metrics/internal/figures";
import { type BadRecords, badRecordRate } from "@decguard/production/internal";
import { note, tableSection } from "../blocks.js";

/** The logs of a report that had bad records, each with the words that say which log it is. */
function logsWithBadRecords({ dataset, tallies, baseline }: ProductionReport) {
  const log = (where: string, bad: BadRecords | undefined, records: number) =>
    bad ? [{ where, bad, rate: badRecordRate(bad, records) }] : [];
  return [
    ...log("", dataset.bad_records, tallies.overall.counts.total),
    ...(baseline ? log(" of the baseline", baseline.bad_records, baseline.tallies.overall.counts.total) : []),
  ];
}

export function badRecordFacts(report: ProductionReport): string[] {
  return logsWithBadRecords(report).map(({ where, bad, rate }) => {
    const places = bad.first.slice(0, 1).map(({ path, line }) => `, from ${path}:${line} on`);
    return `${counted(bad.count, "bad record")}${where} left out (${percent(rate)})${places.join("")}`;
  });
}

export function badRecordSections(report: ProductionReport) {
  return logsWithBadRecords(report).flatMap(({ where, bad: { count, first } }) =>
    tableSection(
      `Bad records${where}, left out`,
      { head: ["place", "reason"], items: first, row: ({ path, line, reason }) => [`${path}:${line}`, reason] },
      count > first.length && note(`and ${whole(count - first.length)} more`),
    ),
  );
}
