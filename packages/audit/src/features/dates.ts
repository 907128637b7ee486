const TIME = String.raw`(?:[T ](?<hour>\d{1,2}):(?<minute>\d\d)(?::(?<second>\d\d(?:\.\d+)?))? ?(?<half>[AP]M)? ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)?)?`;

/** The ways to write a date. A column that fits two of them is read by the first. */
const LAYOUTS = [
  String.raw`(?<year>\d{4})[-/](?<month>\d\d?)(?:[-/](?<day>\d\d?))?`,
  String.raw`(?<month>\d\d?)/(?<day>\d\d?)/(?<year>\d{4})`,
  String.raw`(?<day>\d\d?)[-/.](?<month>\d\d?)[-/.](?<year>\d{4})`,
].map((date) => new RegExp(String.raw`^\s*${date}${TIME}\s*$`));

/** Each text as milliseconds since 1970, if all are dates that are written in one way. Time zones are left out. */
export function timesOf(texts: readonly string[]): number[] | undefined {
  for (const layout of texts.length > 0 ? LAYOUTS : []) {
    const times: number[] = [];
    for (const text of texts) {
      const time = timeOf(text, layout);
      if (time === undefined) break;
      times.push(time);
    }
    if (times.length === texts.length) return times;
  }
  return undefined;
}

function timeOf(text: string, layout: RegExp): number | undefined {
  const { year, month, day = 1, hour = 0, minute = 0, second = 0, half } = layout.exec(text)?.groups ?? {};
  if (!(Number(month) >= 1 && Number(month) <= 12 && Number(day) >= 1 && Number(day) <= 31)) return undefined;
  const hours = half === undefined ? Number(hour) : (Number(hour) % 12) + (half === "PM" ? 12 : 0);
  return Date.UTC(Number(year), Number(month) - 1, Number(day), hours, Number(minute)) + 1000 * Number(second);
}
