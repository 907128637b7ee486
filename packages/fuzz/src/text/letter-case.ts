/** Letters with their marks, digits, and inner apostrophes. */
export const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}'’]*/gu;

export function capitalize(text: string): string {
  const [first = ""] = text;
  return first.toUpperCase() + text.slice(first.length);
}

export const RECASE = {
  upper: (text: string) => text.toUpperCase(),
  lower: (text: string) => text.toLowerCase(),
  title: (text: string) => text.toLowerCase().replace(WORD, capitalize),
};
