type Granularity = "grapheme" | "word";

const segmenters: Partial<Record<Granularity, Intl.Segmenter>> = {};

/** The locale is fixed, because the default one follows `LC_ALL`. */
function segment(text: string, granularity: Granularity): Intl.Segments {
  segmenters[granularity] ??= new Intl.Segmenter("en", { granularity });
  return segmenters[granularity].segment(text);
}

/** `Intl.Segmenter` takes quadratic time on Node 20, so it never sees more than this. */
const WINDOW = 1000;

/** The pieces of `text`, which add up to it. */
export function split(text: string, granularity: Granularity): string[] {
  if (granularity === "grapheme" && /^[ -~]*$/.test(text)) return text.split("");
  const pieces: string[] = [];
  for (let start = 0; start < text.length; ) {
    const found = Array.from(segment(text.slice(start, start + WINDOW), granularity), (piece) => piece.segment);
    // The window may have cut its last piece short, and with half a surrogate pair have ended the one before it.
    if (start + WINDOW < text.length) found.length = Math.max(1, found.length - 2);
    for (const piece of found) {
      pieces.push(piece);
      start += piece.length;
    }
  }
  return pieces;
}

const FIRST_COMBINING_MARK = 0x300;
const CONTEXT = 32;

/** Whether `at` lies between two graphemes. It looks only nearby, so do not ask it about a long run of flags. */
export function isBoundary(text: string, at: number): boolean {
  if (at <= 0 || at >= text.length) return true;
  if (Math.max(text.charCodeAt(at - 1), text.charCodeAt(at)) < FIRST_COMBINING_MARK) {
    return !text.startsWith("\r\n", at - 1);
  }
  const start = Math.max(0, at - CONTEXT);
  return segment(text.slice(start, at + 2), "grapheme").containing(at - start)?.index === at - start;
}

export function isWhole(text: string, at: number, length: number): boolean {
  return isBoundary(text, at) && isBoundary(text, at + length);
}
