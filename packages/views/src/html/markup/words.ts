// Where a user's words may be broken, and which of them must be isolated. The browser shares this file.

/** After an underscore, and after the punctuation of a path or of a name such as `segment[locale=it].min_accuracy`. */
const JOINTS = /(?<=[_=/[]|[.,:](?=\D))/;

/** A word that may not fit a narrow column, even when it is broken at its joints. */
export const LONG_WORD = /(\S{20,})/;

/** Cuts a text at the joints of its long names, where a narrow column should break it. */
export function nameParts(text: string): string[] {
  const parts = [""];
  for (const word of text.split(/(?<= )/)) {
    const [first = "", ...rest] = word.trimEnd().length < 14 ? [word] : word.split(JOINTS);
    parts.push(`${parts.pop()}${first}`, ...rest);
  }
  return parts;
}

const RIGHT_TO_LEFT = "[\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}]";
/** From one right-to-left letter to the last one before an arrow or a Latin letter. */
export const RIGHT_TO_LEFT_RUN = new RegExp(`(${RIGHT_TO_LEFT}(?:[^→A-Za-z]*${RIGHT_TO_LEFT})?)`, "u");

/** For a place that takes no markup, such as a chart: right-to-left words cannot reorder what is around them. */
export function isolated(text: string): string {
  return text.replace(new RegExp(RIGHT_TO_LEFT_RUN, "gu"), "\u2068$1\u2069");
}
