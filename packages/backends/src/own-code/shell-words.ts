/** One word of a shell command, with its quotes and escapes. A single `&` may stand in a URL. */
const WORD = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|(?<!&)&(?!&)|[^\s"';|<>()&])+/gs;

/** The words of a command line, without their quotes. Backslashes stay, as they also part the folders on Windows. */
export function wordsOf(command: string): string[] {
  return (command.match(WORD) ?? []).map((word) => word.replace(/"((?:\\.|[^"\\])*)"|'([^']*)'/gs, "$1$2"));
}

/** A word as a POSIX shell passes it on. */
export const unescaped = (word: string) => word.replace(/\\(.)/gs, "$1");
