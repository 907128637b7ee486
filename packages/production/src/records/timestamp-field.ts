import { quote } from "@decguard/contracts/internal/reading";
import { BadRow, wrongType } from "./fields.js";
import { isTimestamp, parseClockTime, parseTimestamp } from "./time.js";
import { zoneNamed } from "./zone.js";

const WANTED = "a time with its offset, such as 2026-03-01T09:30:00Z";

/** Validates a record's `timestamp`. It is sure to give the time only if that `isNeeded`. */
export function timeReader(timezone: string | undefined, isNeeded: boolean): (value: unknown) => number | undefined {
  const zone = timezone === undefined ? undefined : zoneNamed(timezone);

  function readWithoutOffset(value: unknown): number {
    const clock = typeof value === "string" ? parseClockTime(value) : undefined;
    if (clock === undefined) {
      throw wrongType("timestamp", value, `${WANTED}; to do without it, list timestamp in production.ignore_fields`);
    }
    if (!zone) {
      const advice = "set production.timezone to the zone that it was written in, such as UTC or Europe/Rome";
      throw wrongType("timestamp", value, `${WANTED}; ${advice}`);
    }
    const time = zone(clock);
    if (time !== undefined) return time;
    const advice = "is production.timezone the zone that the log was written in?";
    throw new BadRow(`timestamp is ${quote(value)}, a time that the clocks of ${timezone} skipped; ${advice}`);
  }

  return (value) => {
    if (value === undefined || value === null) return undefined;
    if (typeof value === "string" && !isNeeded && isTimestamp(value)) return undefined;
    return (typeof value === "string" ? parseTimestamp(value) : undefined) ?? readWithoutOffset(value);
  };
}
