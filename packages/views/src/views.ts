import { calibrationBriefing, compareBriefing, runBriefing, thresholdBriefing } from "./briefing/advice.js";
import { auditBriefing, diffBriefing, productionBriefing, replayBriefing, testBriefing } from "./briefing/verdicts.js";
import { auditOutline } from "./outline/kinds/audit.js";
import { calibrationOutline } from "./outline/kinds/calibration.js";
import { compareOutline } from "./outline/kinds/compare.js";
import { runOutline } from "./outline/kinds/decision-run.js";
import { diffOutline } from "./outline/kinds/diff.js";
import { productionOutline } from "./outline/kinds/production.js";
import { replayOutline } from "./outline/kinds/replay.js";
import { testOutline } from "./outline/kinds/test.js";
import { thresholdOutline } from "./outline/kinds/threshold.js";
import type { NamedSections } from "./outline/outline.js";
import type { View } from "./view.js";

/** Has the compiler check that a page lays out the sections of its outline. */
const defineView = <Stored, Sections extends NamedSections>(view: View<Stored, Sections>): View<Stored> => view;

/** The view of each kind of document, under the kind's name. */
export const VIEWS = {
  test: defineView({
    outline: testOutline,
    briefing: testBriefing,
    page: ({ testPage }, ...input) => testPage(...input),
  }),
  check: defineView({
    outline: productionOutline,
    briefing: productionBriefing,
    page: ({ productionPage }, report, sections) => productionPage(report, sections),
  }),
  diff: defineView({
    outline: diffOutline,
    briefing: diffBriefing,
    page: ({ diffPage }, ...input) => diffPage(...input),
  }),
  compare: defineView({
    outline: compareOutline,
    briefing: compareBriefing,
    page: ({ comparePage }, report, sections) => comparePage(report, sections),
  }),
  replay: defineView({
    outline: replayOutline,
    briefing: replayBriefing,
    page: ({ replayPage }, ...input) => replayPage(...input),
  }),
  audit: defineView({
    outline: auditOutline,
    briefing: auditBriefing,
    page: ({ auditPage }, report, sections) => auditPage(report, sections),
  }),
  threshold: defineView({
    outline: thresholdOutline,
    briefing: thresholdBriefing,
    page: ({ thresholdPage }, report, sections) => thresholdPage(report, sections),
  }),
  calibrate: defineView({
    outline: calibrationOutline,
    briefing: calibrationBriefing,
    page: ({ calibrationPage }, report, sections) => calibrationPage(report, sections),
  }),
  run: defineView({
    outline: runOutline,
    briefing: runBriefing,
    page: ({ runPage }, _report, sections) => runPage(sections),
  }),
};
