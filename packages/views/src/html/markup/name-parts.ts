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
