/** Cuts a text after the underscores of its long names, where a narrow column should break it. */
export function nameParts(text: string): string[] {
  return /\w{14}/.test(text) ? text.split(/(?<=_)/) : [text];
}
