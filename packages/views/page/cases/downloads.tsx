import { savedCasesCsv, withAnswer } from "@decguard/contracts/internal/saved-table";
import type { CaseRow } from "../../src/html/cases/data.js";

/** The files that `--save-cases` would write of these cases. */
export function Downloads({ rows }: { rows: readonly CaseRow[] }) {
  const saved = () => rows.map((row) => withAnswer(row, row.answer, row.baseline));
  const csv = () => download("cases.csv", "text/csv", [savedCasesCsv(saved())]);
  const jsonLines = () =>
    download(
      "cases.jsonl",
      "application/jsonl",
      saved().map((item) => `${JSON.stringify(item)}\n`),
    );
  return (
    <span class="downloads">
      <span aria-hidden="true">Download</span>
      <button type="button" aria-label="Download CSV" onClick={csv}>
        CSV
      </button>
      <button type="button" aria-label="Download JSON Lines" onClick={jsonLines}>
        JSON Lines
      </button>
    </span>
  );
}

function download(name: string, type: string, pieces: string[]): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(pieces, { type }));
  link.download = name;
  link.click();
  // A browser may ask where to save the file before it reads it.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
