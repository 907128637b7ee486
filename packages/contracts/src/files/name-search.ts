import { fieldReader, fieldsUnder } from "./field-path.js";

/** Looks through rows for names, since in JSON only the last row can show that one is misspelt. */
export class NameSearch {
  #sought: { name: string; isIn: (row: unknown) => boolean }[];
  #hasLooked = false;

  constructor(names: readonly string[]) {
    this.#sought = names.map((name) => {
      const read = fieldReader(name);
      const parents = fieldsUnder(name).map((path) => fieldReader(path));
      // A null on the way says that the log has the field, and does not know it yet.
      return { name, isIn: (row) => read(row) !== undefined || parents.some((parent) => parent(row) === null) };
    });
  }

  look(row: unknown): void {
    this.#hasLooked = true;
    if (this.#sought.some(({ isIn }) => isIn(row))) this.#sought = this.#sought.filter(({ isIn }) => !isIn(row));
  }

  /** Whether rows were looked at, and none had the name. */
  hasMissed(name: string): boolean {
    return this.#hasLooked && this.#sought.some((sought) => sought.name === name);
  }

  get missed(): string[] {
    return this.#sought.map(({ name }) => name).filter((name) => this.hasMissed(name));
  }
}
