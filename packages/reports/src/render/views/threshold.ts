import type { ThresholdReport } from "../../documents/threshold.js";
import { counted, figure, percent, whole } from "../../figures.js";
import { note, section, tableSection } from "../blocks.js";
import { runLine } from "./provenance.js";

const POINTS_SHOWN = 8;

export function thresholdView(report: ThresholdReport) {
  const { threshold, curve, selected_in, confidence_level } = report;
  const step = Math.ceil(curve.length / POINTS_SHOWN);
  const points = curve.filter(
    (point, index) => (curve.length - 1 - index) % step === 0 || point.threshold === threshold,
  );
  const among =
    counted(report.n_cases, "labelled answer") + (selected_in ? ` that select ${selected_in.join(" or ")}` : "");
  // The threshold is written in full: a rounded one would accept other answers than those that were tested.
  const when = [`confidence_gte: ${threshold}`, selected_in && `selected_in: ${JSON.stringify(selected_in)}`];
  const route = `- { when: { ${when.filter(Boolean).join(", ")} }, action: accept }`;

  return {
    status: report.status,
    subject: report.source.contract.name,
    reason: report.checks.map(({ message }) => message).join("; "),
    facts: [
      threshold === null
        ? `searched ${among}`
        : `that accepts ${whole(report.accepted)} of ${among} (${percent(report.coverage)}), with ${whole(report.errors)} wrong`,
      runLine(report.source),
    ],
    sections: {
      route: section("To add to policy.routes", threshold !== null && { kind: "code", language: "yaml", text: route }),
      curve: tableSection("Error by threshold", {
        head: ["confidence", "accepted", "wrong", "error at most", ""],
        items: points,
        row: (point) => [
          figure(point.threshold),
          percent(point.coverage),
          `${whole(point.errors)} of ${whole(point.accepted)}`,
          percent(point.error_upper_bound),
          point.threshold === threshold ? "the threshold" : point.certified ? "certified" : "",
        ],
      }),
      guarantee: section(
        "The guarantee",
        note(
          `A certified threshold misses its target for at most ${percent(1 - confidence_level)} of datasets like this.`,
        ),
        note("That holds only if the cases are a fair sample of real traffic, and the model was not tuned on them."),
      ),
    },
  };
}
