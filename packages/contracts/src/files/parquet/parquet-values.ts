import { isUtf8 } from "node:buffer";
import { isObject } from "@decguard/policy/internal";
import type { SchemaElement, TimeUnit } from "hyparquet";
import { itemAt } from "../../support/lookup.js";

/** Turns a value as it is stored, which is not null, into the one that a JSON file would hold. */
export type Convert = (stored: unknown) => unknown;

const MINUTES_A_DAY = 1440;
const FRACTION_DIGITS: Record<TimeUnit, number> = { MILLIS: 3, MICROS: 6, NANOS: 9 };

/**
 * The conversion for a type that hyparquet would read with a loss: it rounds decimals, and makes a timestamp a `Date`,
 * which cannot say that it has no offset. It takes the bare stored value, so hyparquet must not be told the type.
 */
export function exactConversion(element: SchemaElement): Convert | undefined {
  const { type, logical_type: logical, converted_type: legacy } = element;
  if (logical?.type === "TIMESTAMP") return timestampText(logical.unit, logical.isAdjustedToUTC ? "Z" : "");
  if (legacy === "TIMESTAMP_MILLIS") return timestampText("MILLIS", "Z");
  if (legacy === "TIMESTAMP_MICROS") return timestampText("MICROS", "Z");
  if (type === "INT96") return timestampText("NANOS", "Z");
  if (logical?.type === "DATE" || legacy === "DATE") return (days) => dateText(Number(days));
  if (logical?.type === "TIME") return timeText(logical.unit);
  if (logical?.type === "DECIMAL") return decimal(logical.scale);
  if (legacy === "DECIMAL") return decimal(element.scale ?? 0);
  if (type === "FLOAT") return (stored) => shortestFloat(Number(stored));
  return legacy === "INTERVAL" ? plainValue : undefined;
}

/** For all other types. NaN is how a data frame says that a number is missing. */
export function plainValue(stored: unknown): unknown {
  if (typeof stored === "string") return stored;
  if (typeof stored === "number") return Number.isNaN(stored) ? null : stored;
  if (typeof stored === "bigint") return wholeNumber(stored);
  if (stored instanceof Uint8Array) return Buffer.from(stored).toString(isUtf8(stored) ? "utf8" : "base64");
  if (stored instanceof Date) return stored.toISOString();
  if (Array.isArray(stored)) return stored.map(plainValue);
  if (!isObject(stored)) return stored;
  return Object.fromEntries(Object.entries(stored).map(([key, value]) => [key, plainValue(value)]));
}

/** As text where a number would lose digits, so that a long id stays the same id. */
function wholeNumber(value: bigint): number | string {
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : String(value);
}

function integerOf(stored: unknown): bigint {
  if (typeof stored === "bigint") return stored;
  if (!(stored instanceof Uint8Array)) return BigInt(Number(stored));
  return BigInt.asIntN(8 * stored.length, BigInt(`0x0${Buffer.from(stored).toString("hex")}`));
}

function decimal(scale: number): Convert {
  const one = 10n ** BigInt(scale);
  return (stored) => {
    const digits = integerOf(stored);
    return digits % one === 0n ? wholeNumber(digits / one) : Number(`${digits}e-${scale}`);
  };
}

/** Every power of ten that a number holds exactly. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/**
 * The shortest decimal that stands for a 32-bit float, which is what a CSV file of it would hold. Widened bit by bit,
 * 0.7 would become 0.699999988 and fall on the other side of a threshold.
 */
function shortestFloat(value: number): number | null {
  if (Number.isNaN(value)) return null;
  if (value === 0 || !Number.isFinite(value)) return value;
  const wholeDigits = Math.floor(Math.log10(Math.abs(value))) + 1;
  // A float keeps any six digits, so a shorter decimal is found as six digits that end in zeros.
  for (let digits = 6; digits <= 9; digits++) {
    const scale = POWERS_OF_TEN[digits - wholeDigits];
    const rounded = scale === undefined ? Number(value.toPrecision(digits)) : Math.round(value * scale) / scale;
    if (Math.fround(rounded) === value) return rounded;
  }
  return value;
}

/** A database's "infinity" lies past the last day that has a date. */
function dateText(days: number): string {
  const date = new Date(days * MINUTES_A_DAY * 60_000);
  if (Number.isNaN(date.getTime())) return days < 0 ? "-infinity" : "infinity";
  return date.toISOString().replace(/T.*/, "");
}

const TWO_DIGITS = Array.from({ length: 60 }, (_, number) => String(number).padStart(2, "0"));
const MILLISECONDS = Array.from({ length: 1000 }, (_, number) => (number / 1000).toFixed(number && 3).slice(1));

/** Writes a count of units as whole minutes, in the way of `minuteText`, and then seconds with all their digits. */
function withSeconds(unit: TimeUnit, minuteText: (minutes: number) => string, suffix: string): Convert {
  const digits = FRACTION_DIGITS[unit];
  const perSecond = 10 ** digits;
  const perMinute = BigInt(60 * perSecond);
  const wholeMilliseconds = MILLISECONDS.map((text) => text + suffix);
  // Rows mostly come in the order of time, so a minute is seldom written twice.
  let minuteStart = 0n;
  let minute = minuteText(0);
  return (stored) => {
    const count = integerOf(stored);
    let units = Number(count - minuteStart);
    if (units < 0 || units >= 60 * perSecond) {
      const rest = ((count % perMinute) + perMinute) % perMinute;
      minuteStart = count - rest;
      minute = minuteText(Number(minuteStart / perMinute));
      units = Number(rest);
    }
    const seconds = Math.floor(units / perSecond);
    return minute + itemAt(TWO_DIGITS, seconds) + endingOf(units - seconds * perSecond);
  };

  function endingOf(fraction: number): string {
    const milliseconds = (1000 * fraction) / perSecond;
    if (Number.isInteger(milliseconds)) return itemAt(wholeMilliseconds, milliseconds);
    return `.${String(fraction).padStart(digits, "0")}${suffix}`;
  }
}

/** `09:30:` */
function clockText(minutes: number): string {
  return `${itemAt(TWO_DIGITS, Math.floor(minutes / 60))}:${itemAt(TWO_DIGITS, minutes % 60)}:`;
}

function timeText(unit: TimeUnit): Convert {
  return withSeconds(unit, clockText, "");
}

function timestampText(unit: TimeUnit, offset: string): Convert {
  const dates = new Map<number, string>();
  function minuteText(minutes: number): string {
    const day = Math.floor(minutes / MINUTES_A_DAY);
    const date = dates.get(day) ?? dateText(day);
    dates.set(day, date);
    return `${date}T${clockText(minutes - day * MINUTES_A_DAY)}`;
  }
  return withSeconds(unit, minuteText, offset);
}
