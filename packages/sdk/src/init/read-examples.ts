import { DecGuardError } from "@decguard/contracts";
import { fieldsUnder, itemAt, type Layout, LayoutError, optionName, quote } from "@decguard/contracts/internal";
import { chooseColumns, type Roles } from "./choose-columns.js";
import { INPUT_NAMES, isNamedLikeExample, LABEL_NAMES } from "./column-signs.js";
import type { InitOptions } from "./options.js";
import { type Profile, profileFiles } from "./profile.js";

interface Examples {
  profile: Profile;
  roles: Roles;
  /** What was stated, and what the files turned out to need. */
  layout: Layout;
  /** Set if the user should look at the row that was taken for the header. */
  headerNote: string | undefined;
}

const flagFor = (setting: keyof Layout) =>
  ({
    header: optionName("header: false", "--no-header"),
    quotes: optionName("quotes", "--no-quotes or --quotes"),
    rows_at: optionName("rowsAt", "--rows-at LIST"),
  })[setting];

/** Reads files of examples in the layout that they need, and finds their input, label and id. */
export async function readExamples(paths: string[], flags: InitOptions): Promise<Examples> {
  const stated: Layout = { header: flags.header, quotes: flags.quotes, rows_at: flags.rowsAt };
  const flagged = [flags.input ?? [], flags.expected ?? []].flat();
  const known = ["id", ...flagged.flatMap(fieldsUnder), ...INPUT_NAMES, ...LABEL_NAMES];

  async function profileIn(layout: Layout): Promise<Pick<Examples, "profile" | "layout">> {
    try {
      return { profile: await profileFiles(paths, known, layout), layout };
    } catch (error) {
      if (!(error instanceof LayoutError)) throw error;
      const refusal = new DecGuardError("data", `${error.message}\n  for init, pass ${flagFor(error.setting)}`);
      if (!error.likely || layout[error.setting] !== undefined) throw refusal;
      return profileIn({ ...layout, ...error.likely }).catch((further: unknown) => {
        // Rows that do not fit without their quotes show that the quotes were meant.
        throw error.setting === "quotes" ? refusal : further;
      });
    }
  }

  let read = await profileIn(stated);
  const mayLackHeader = () => read.layout.header === undefined && read.profile.headerLine !== undefined;
  const isMissing = (name: string) => !read.profile.columns.some((column) => column.name === name);
  if (mayLackHeader() && flagged.every((name) => /^[1-9]\d*$/.test(name)) && flagged.some(isMissing)) {
    read = await profileIn({ ...read.layout, header: false });
  }
  let roles = chooseColumns(read.profile, flags);
  // With many labels, the first row's may come back only far below the rows that show a header to be data.
  const { name, values } = roles.expected;
  const hasKnownName = read.profile.columns.some((column) => known.includes(column.name));
  if (mayLackHeader() && !hasKnownName && values.has(name)) {
    read = await profileIn({ ...read.layout, header: false });
    roles = chooseColumns(read.profile, flags);
  }
  // A first row whose label is rare does not give itself away, but its input may.
  if (mayLackHeader() && !hasKnownName && roles.inputs.some(isNamedLikeExample)) {
    const names = read.profile.columns.map((column) => column.name);
    throw doubtAboutFirstRow(read.profile.path, names);
  }
  if (read.layout.header === false && stated.header === undefined) requireFirstRowIsData(read.profile, roles);
  return { ...read, roles, headerNote: noteOnHeader(read.profile, mayLackHeader() && !hasKnownName) };
}

/**
 * A first example of one word, with a label of its own, cannot be told from a header in words that are not known here.
 * The header is far likelier, so it is taken as one, and the user is shown it.
 */
function noteOnHeader({ headerLine, columns }: Profile, isGuess: boolean): string | undefined {
  if (headerLine !== undefined && headerLine > 1) return `line ${headerLine}; what stands above it is passed over`;
  if (!isGuess) return undefined;
  const names = quote(columns.map(({ name }) => name));
  return `the first row, ${names}; if that is an example, start again with ${flagFor("header")}`;
}

/** A header that is taken for data would add a label of its own. */
function requireFirstRowIsData({ path, rows }: Profile, { expected }: Roles): void {
  const first = itemAt(rows, 0);
  const [count = 0] = expected.values.values();
  // A data frame with no names writes its columns' positions.
  const isPositions = Object.values(first).every((cell, index) => String(cell) === String(index));
  if (count > 1 && !isPositions) return;
  throw doubtAboutFirstRow(path, Object.values(first));
}

function doubtAboutFirstRow(path: string, cells: unknown[]): DecGuardError {
  const doubt = `the first row, ${quote(cells)}, could be a header or an example`;
  const columns = `${optionName("input")} and ${optionName("expected")}`;
  const advice = `if it is an example, pass ${flagFor("header")}; if not, name the columns as it does, with ${columns}`;
  return new DecGuardError("data", `${path}: ${doubt}; ${advice}`);
}
