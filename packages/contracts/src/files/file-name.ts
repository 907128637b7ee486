/** A text format's extension → the separators to try, the likeliest first. JSON has none. */
export const FORMATS = new Map([
  ["jsonl", []],
  ["ndjson", []],
  ["json", []],
  ["csv", [",", ";", "\t"]],
  ["tsv", ["\t", ",", ";"]],
]);

/** What log rotation puts after an extension: `.1`, `-20260301` or `.2026-03-01T09`. */
const ROTATION = String.raw`[._-]\d[\d._:TZ-]{0,40}`;
const ENDING = new RegExp(String.raw`\.([a-z]+)(?:\.gz)?(?:${ROTATION})?(?:\.gz)?\s*$`, "i");
const GZIP_ENDING = new RegExp(String.raw`\.gz(?:${ROTATION})?\s*$`, "i");

/** In lower case, and without what gzip and log rotation add: `jsonl` for `app.JSONL.2.gz`. */
export function extensionOf(path: string): string {
  return ENDING.exec(path)?.[1]?.toLowerCase() ?? "";
}

/** The name that a log had while it was written: `app.jsonl` for `app.jsonl.2.gz`. */
export function liveNameOf(path: string): string {
  return path.replace(ENDING, ".$1");
}

export function isGzipFile(path: string): boolean {
  return GZIP_ENDING.test(path);
}

export function isDataFile(path: string): boolean {
  const extension = extensionOf(path);
  return FORMATS.has(extension) || extension === "parquet";
}
