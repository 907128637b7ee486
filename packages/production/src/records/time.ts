export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** 1970 began on a Thursday, and weeks begin on Monday. */
const WINDOWS = {
  hour: { length: HOUR, origin: 0 },
  day: { length: DAY, origin: 0 },
  week: { length: 7 * DAY, origin: 4 * DAY },
};

export type Window = keyof typeof WINDOWS;

const TIMESTAMP =
  /^[1-9]\d{3}-\d\d-\d\d[Tt ](?:[01]\d|2[0-3]):[0-5]\d(?::(?:[0-5]\d|60)(?:[.,]\d+)?)? ?(?:[Zz]|UTC|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?)$/;

const ZERO = 48;
const PLUS = 43;
const MINUS = 45;
const COLON = 58;
const SPACE = 32;
const DAYS_IN_MONTH = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

const digit = (text: string, at: number) => text.charCodeAt(at) - ZERO;
const isDigit = (text: string, at: number) => digit(text, at) >= 0 && digit(text, at) <= 9;
const pair = (text: string, at: number) => digit(text, at) * 10 + digit(text, at + 1);

const yearOf = (text: string) => pair(text, 0) * 100 + pair(text, 2);

/** ISO 8601 without its separators: `20260302T093000Z`. */
const BASIC_FORMAT = /^(\d{4})(\d\d)(\d\d)[Tt ](\d\d):?(\d\d)(?::?(\d\d))?/;

const withSeparators = (text: string) =>
  text.replace(
    BASIC_FORMAT,
    (_, year, month, day, hour, minute, second = "00") => `${year}-${month}-${day}T${hour}:${minute}:${second}`,
  );

/** A real time with an offset. `Date.parse` would take February 30, and read no offset as the machine's zone. */
export function isTimestamp(text: string): boolean {
  if (!TIMESTAMP.test(text)) return BASIC_FORMAT.test(text) && isTimestamp(withSeparators(text));
  const month = pair(text, 5);
  const day = pair(text, 8);
  const days = DAYS_IN_MONTH[month - 1];
  return days !== undefined && day >= 1 && day <= days && (month !== 2 || day < 29 || isLeap(yearOf(text)));
}

/** Whole milliseconds since 1970, or undefined when the text is no timestamp. */
export function parseTimestamp(text: string): number | undefined {
  if (!isTimestamp(text)) return undefined;
  if (isDigit(text, 4)) return parseTimestamp(withSeparators(text));
  const days = daysSince1970(yearOf(text), pair(text, 5), pair(text, 8));
  let time = days * DAY + pair(text, 11) * HOUR + pair(text, 14) * MINUTE;
  let at = 16;
  if (text.charCodeAt(at) === COLON) {
    // A leap second stays in its own minute.
    time += Math.min(59, pair(text, 17)) * 1000;
    at = 19;
    if (text[at] === "." || text[at] === ",") {
      for (let unit = 100; isDigit(text, ++at); unit = Math.floor(unit / 10)) time += digit(text, at) * unit;
    }
  }
  if (text.charCodeAt(at) === SPACE) at++;
  const sign = text.charCodeAt(at);
  if (sign !== PLUS && sign !== MINUS) return time;
  const offset = pair(text, at + 1) * HOUR + (text.length > at + 3 ? pair(text, text.length - 2) * MINUTE : 0);
  return sign === PLUS ? time - offset : time + offset;
}

/** A time with no offset, or a date for its midnight, in milliseconds as if it were UTC. */
export function parseClockTime(text: string): number | undefined {
  return parseTimestamp(`${text}Z`) ?? parseTimestamp(`${text}T00:00Z`);
}

const isLeap = (year: number) => year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);

/** Counts years from March, so that a leap day comes last. Several times as quick as `Date.UTC`. */
function daysSince1970(year: number, month: number, day: number): number {
  const years = month > 2 ? year : year - 1;
  const leapDays = Math.floor(years / 4) - Math.floor(years / 100) + Math.floor(years / 400);
  return years * 365 + leapDays + Math.floor((153 * ((month + 9) % 12) + 2) / 5) + day - 719_469;
}

/** Counts windows from 1970. */
export function windowNumber(window: Window, time: number): number {
  const { length, origin } = WINDOWS[window];
  return Math.floor((time - origin) / length);
}

export function windowStart(window: Window, number: number): number {
  const { length, origin } = WINDOWS[window];
  return origin + number * length;
}

/** Names a window by its start in UTC: `2026-03-02`, or for an hour `2026-03-02T09:00:00Z`. */
export function windowName(window: Window, number: number): string {
  return new Date(windowStart(window, number)).toISOString().replace(window === "hour" ? ".000" : /T.*/, "");
}

/** As `windowName`, for every record of a log: it writes each name once. */
export function windowNamer(window: Window): (number: number) => string {
  const names = new Map<number, string>();
  return (number) => {
    let name = names.get(number);
    if (name === undefined) {
      name = windowName(window, number);
      names.set(number, name);
    }
    return name;
  };
}
