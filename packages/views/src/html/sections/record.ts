import type { Finding } from "@decguard/audit/internal";
import type { Envelope } from "@decguard/judge/internal";
import { figure, whole } from "@decguard/metrics/internal/figures";
import type { Source } from "../../briefing/briefing.js";
import { note, tableSection } from "../../outline/blocks.js";
import type { ViewOptions } from "../../outline/outline.js";
import { isClear, risksFirst } from "../../outline/parts/protected-groups.js";
import type { PageSection } from "../page.js";

/** What was judged, exactly enough for a printout to be matched with its files. */
export function recordSection(document: Envelope, sources: Source[]): PageSection {
  const { status, exit_code, created_at, decguard_version } = document;
  const outcome = `${status.toUpperCase()} with exit code ${exit_code}, by DecGuard ${decguard_version} at ${created_at}.`;
  return { title: "Record", blocks: [{ kind: "sources", sources }, note(outcome)] };
}

/** A finding that compares groups has sections of its own. */
export const comparesGroups = ({ category, metadata }: Finding) => category === "fairness" && "groups" in metadata;

/** What each of the other findings has measured, unless it is clean. Definite ones come first. */
export function findingsSection(findings: readonly Finding[], { show }: ViewOptions): PageSection[] {
  function written(value: unknown): string {
    // A larger whole number may be a card's, which is masked only as it was stored.
    if (typeof value === "number" && value < 1e9) return Number.isInteger(value) ? whole(value) : figure(value);
    return Array.isArray(value) ? value.map(written).join(", ") : show(value);
  }
  // Nested records would bury the figures, and the check's message gives their gist.
  const isPlain = (value: unknown) => [value].flat().every((part) => typeof part !== "object");
  const details = ({ metadata }: Finding) =>
    Object.entries(metadata)
      .flatMap(([name, value]) => (isPlain(value) ? `${name} ${written(value)}` : []))
      .join(" · ");
  return tableSection("Findings", {
    head: ["check", "flag", "measured"],
    items: risksFirst(findings).filter((finding) => !isClear(finding) && !comparesGroups(finding)),
    row: (finding) => [finding.check, finding.flag, details(finding)],
  });
}
