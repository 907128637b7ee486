import { DecGuardError } from "../messages/errors.js";

/** What a user can say about a file whose shape does not speak for itself. Each setting applies only where it can. */
export interface Layout {
  /** False names the columns of a table, and the items of a JSON row that is a list, by number from 1. */
  header?: boolean | undefined;
  /** False makes `"` an ordinary character in a table. True trusts each quote, even one that looks stray. */
  quotes?: boolean | undefined;
  /** The list of rows inside a JSON object, as a name or a dotted path. */
  rows_at?: string | undefined;
}

/** A layout as a contract states it. A refusal offers `header` only to a section in which that has a value. */
export interface StatedLayout extends Layout {
  /** Where the settings stand, such as `dataset`. */
  section: string;
}

/** A file that another layout would read. The message names the setting. */
export class LayoutError extends DecGuardError {
  constructor(
    message: string,
    readonly setting: keyof Layout,
    /** The setting with the value to try, where there is just one. */
    readonly likely?: Layout,
  ) {
    super("data", message);
  }
}
