const LONGEST_QUOTE = 80;

/** A user's value as a message shows it: text in quotes, and cut short if it is long. */
export function quote(value: unknown): string {
  const text = typeof value === "string" || typeof value === "object" ? JSON.stringify(value) : String(value);
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE - 1)}…` : text;
}
