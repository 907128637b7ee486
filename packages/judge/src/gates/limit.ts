import type { Forecast, Level, OpenInterval } from "@decguard/metrics/internal";
import type { Basis } from "../documents/check.js";
import type { Standards } from "./basis.js";

/** One value to hold against a limit. */
export interface Reading {
  metric: string;
  value: number | null;
  basis: Basis;
  /** Left out for what is decided as counted. */
  interval?: OpenInterval | null;
  /** Set when the value is that of a run which stopped early, and the check is to speak of the full run. */
  forecast?: Forecast | undefined;
  /** For a name that means one thing in `test` and another in `check`: what it counts here. */
  which?: string | undefined;
  /** Why `value` would be null. */
  lacking: string;
  /** Ends the message of a check that does not pass. It may depend on the limit. */
  advice?: string | ((threshold: number) => string | undefined);
}

export interface Limit {
  /** The check's name. It can hold segment values and labels, which are users' text, so nothing is read from it. */
  gate: string;
  comparison: ">=" | "<=";
  level: Level;
  threshold: number;
  standards: Standards;
}

/** How a message says that a value keeps a limit, and that it breaks it. */
export const SIDES = { ">=": { within: "at least", beyond: "below" }, "<=": { within: "at most", beyond: "above" } };
