import { fileURLToPath } from "node:url";

/** The path of a file or folder in test/fixtures/parquet. */
export const parquetFixture = (name) => fileURLToPath(new URL(`../fixtures/parquet/${name}`, import.meta.url));
