import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { isDataFile, readText } from "@decguard/contracts/internal/reading";

/** Documents, settings, programs, pictures and checksums. They may show a record, but are no log. */
const NO_LOG =
  /^(readme|licen[cs]e|changelog)(\.|$)|\.(md|rst|html|pdf|ya?ml|toml|py|ipynb|sh|sql|[cm]?[jt]s|png|jpe?g|gif|svg|crc)$/i;

/** A record's answer as a JSON field, also inside another logger's string, or as a column of a table. */
const SIGN_OF_RECORDS = /\b(?:probabilities|selected)\\*["']|(?:^|[,;\t|]) ?"?(?:p_\S|selected"?(?:$|[,;\t|]))/im;

/** Where Hadoop and Spark keep unfinished output and their own books. */
const SPARK_FOLDERS = ["_temporary", "_spark_metadata", "_delta_log"];

const CHARACTERS_SEARCHED = 1024 * 1024;

/** False only when the name or the whole text shows that it holds none. So an archive or other binary file may. */
export async function mayHoldRecords(path: string): Promise<boolean> {
  if (NO_LOG.test(basename(path))) return false;
  let text = "";
  try {
    for await (const piece of readText(path)) {
      text += piece;
      if (text.length > CHARACTERS_SEARCHED) return true;
    }
  } catch {
    return true;
  }
  return text.includes("\0") || SIGN_OF_RECORDS.test(text);
}

/** The data files that may hold records at or under `path`, whose name starts with `_` as Spark's markers do. */
export async function recordFilesUnder(path: string): Promise<string[]> {
  const name = basename(path);
  if (name.startsWith(".") || SPARK_FOLDERS.includes(name)) return [];
  const names = await readdir(path).catch(() => undefined);
  if (!names) return isDataFile(path) && (await mayHoldRecords(path)) ? [path] : [];
  const found: string[][] = [];
  for (const inner of names.sort()) found.push(await recordFilesUnder(join(path, inner)));
  return found.flat();
}
