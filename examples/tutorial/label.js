// Stands in for the people who would fill in a sample: it looks each ticket's true team up in inbox.csv.
import { readFileSync, writeFileSync } from "node:fs";
import { parse } from "csv-parse/sync";

const teams = new Map(parse(readFileSync("inbox.csv"), { columns: true }).map(({ id, team }) => [id, team]));
const path = process.argv[2];
const rows = readFileSync(path, "utf8").trim().split("\n").map(JSON.parse);
writeFileSync(path, rows.map((row) => `${JSON.stringify({ ...row, outcome: teams.get(row.id) })}\n`).join(""));
