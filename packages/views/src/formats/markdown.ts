import { inertLine, shorten } from "../inert.js";
import { standingOf, withSkipsJoined } from "../outline/checks.js";
import { type Block, headingOf, type Outline } from "../outline/outline.js";

/** A pull request comment holds 65,536 characters. */
const MOST_CHARACTERS = 59_000;

const MARKS = { pass: "✅", warn: "⚠️", fail: "❌", partial: "🧩", skipped: "➖", accepted: "☑️" };

/** The outlines share the room of one comment equally. */
export function markdownOf(outlines: readonly Outline[]): string {
  return outlines.map((outline) => outlineText(outline, MOST_CHARACTERS / outlines.length)).join("\n");
}

function outlineText(outline: Outline, room: number): string {
  const { status, reason, facts, sections } = outline;
  const parts = [
    `## ${MARKS[status]} ${status.toUpperCase()}: ${text(headingOf(outline))}`,
    `**${text(reason)}**`,
    facts.map((fact) => `- ${text(fact)}`).join("\n"),
    ...sections.flatMap(({ title, blocks }) => [`### ${text(title)}`, ...blocks.map(blockText)]),
  ].filter(Boolean);

  const whole = `${parts.join("\n\n")}\n`;
  if (whole.length <= room) return whole;
  const kept = whole.slice(0, whole.lastIndexOf("\n", room));
  return `${kept}\n\n_The rest is too long for a comment; it is in the JSON report._\n`;
}

function blockText(block: Block): string {
  const omitted = "omitted" in block && block.omitted ? `\n\n_${text(block.omitted)}_` : "";
  switch (block.kind) {
    case "note":
      return text(block.text);
    case "code": {
      const fence = fenceFor(block.text, 3);
      return [fence + block.language, ...block.text.split("\n").map(inertLine), fence].join("\n");
    }
    case "entry":
      return [`- **${text(block.heading)}**`, ...block.lines.map(([name, line]) => `  - ${name}: ${code(line)}`)].join(
        "\n",
      );
    case "checks": {
      const rows = withSkipsJoined(block.checks).map((check) => {
        const standing = standingOf(check);
        return [`${MARKS[standing]} ${standing}`, check.gate, check.message];
      });
      return (rows.length > 0 ? grid(["Status", "Check", "Result"], rows) : "") + omitted;
    }
    case "table":
      return grid(block.head, block.rows) + omitted;
  }
}

function grid(head: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map(text).join(" | ")} |`;
  return [line(head), `|${" --- |".repeat(head.length)}`, ...rows.map(line)].join("\n");
}

/**
 * Plain text as Markdown. A backslash stops markup, but not what GitHub makes of the rendered text: mentions, issue
 * numbers, bare links and emoji codes. A zero-width space in them does.
 */
function text(plain: string): string {
  return inertLine(shorten(plain, 600))
    .trim()
    .replace(/[\\`*[\]|~$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[#+=-](?!\d)/gu, "\\$&")
    .replace(/[&<>]|@|#(?=\d)|:(?=\S)|www(?=\.)|GH(?=-\d)/gi, (mark) => ENTITIES[mark] ?? `${mark}&#8203;`)
    .replace(/^(\d+)([.)] )/, "$1\\$2");
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

function code(plain: string): string {
  const fence = fenceFor(plain, 1);
  return `${fence} ${inertLine(shorten(plain, 600))} ${fence}`;
}

/** More backticks than any run in `content`. */
function fenceFor(content: string, least: number): string {
  return "`".repeat((content.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}
