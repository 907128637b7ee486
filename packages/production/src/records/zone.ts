import { DAY, HOUR, MINUTE } from "./time.js";

/**
 * From the time on a zone's clocks, in milliseconds as if it were UTC, to the instant. Of a time that the clocks
 * showed twice this gives the first, and for one that they skipped it gives undefined.
 */
export type Zone = (clock: number) => number | undefined;

/** A zone's offsets around one day: `before` until the instant `change`, and `after` from then on. */
interface Offsets {
  before: number;
  change: number;
  after: number;
}

/** `name` is a valid `production.timezone`. */
export function zoneNamed(name: string): Zone {
  if (/^(?:[+-]|UTC$|Z$)/i.test(name)) {
    const offset = offsetIn(name);
    return (clock) => clock - offset;
  }
  const format = new Intl.DateTimeFormat("en-US", { timeZone: name, timeZoneName: "longOffset" });
  const offsetAt = (instant: number) => offsetIn(format.format(instant));
  // Asking Intl takes longer than reading a record, so it is asked about each day once.
  const days = new Map<number, Offsets>();
  return (clock) => {
    const day = Math.floor(clock / DAY);
    let offsets = days.get(day);
    if (!offsets) {
      offsets = offsetsBetween((day - 1) * DAY, (day + 2) * DAY, offsetAt);
      days.set(day, offsets);
    }
    const { before, change, after } = offsets;
    if (clock - before < change) return clock - before;
    return clock - after >= change ? clock - after : undefined;
  };
}

/** The offset that ends a text such as `GMT+05:30` or `-0800`. UTC has none. */
function offsetIn(text: string): number {
  const [, sign, hours = 0, minutes = 0, seconds = 0] = /([+-])(\d\d):?(\d\d)?(?::(\d\d))?$/.exec(text) ?? [];
  const size = Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * 1000;
  return sign === "-" ? -size : size;
}

/** No zone changes its offset twice within a few days, so one change is searched for. */
function offsetsBetween(start: number, end: number, offsetAt: (instant: number) => number): Offsets {
  const before = offsetAt(start);
  const after = offsetAt(end);
  let unchanged = start;
  let change = end;
  while (before !== after && change - unchanged > 1) {
    const middle = Math.floor((unchanged + change) / 2);
    if (offsetAt(middle) === before) unchanged = middle;
    else change = middle;
  }
  return { before, change, after };
}
