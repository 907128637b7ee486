import { useMemo, useState } from "preact/hooks";
import { counted, whole } from "../src/figures.js";
import { nameParts } from "../src/render/html/name-parts.js";
import type { Cases } from "../src/render/html/widgets.js";

const FIRST_ROWS = 15;
const MORE_ROWS = 100;

const folded = (text: string) => text.normalize("NFKC").toLowerCase();

export function CaseTable({ groups, head, rows }: Cases) {
  const [query, setQuery] = useState("");
  const [only, setOnly] = useState<number | null>(null);
  const [most, setMost] = useState(FIRST_ROWS);
  const texts = useMemo(
    () => rows.map((row) => folded([row.id, row.input, row.remark, ...row.cells].join("\n"))),
    [rows],
  );

  const words = folded(query).split(/\s+/);
  const found = rows.filter(
    ({ group }, index) => (only === null || group === only) && words.every((word) => texts[index]?.includes(word)),
  );
  const filter = (group: number | null, name: string, total: number) => (
    <button
      type="button"
      aria-pressed={only === group}
      onClick={() => {
        setOnly(group);
        setMost(FIRST_ROWS);
      }}
    >
      {name} <span>{whole(total)}</span>
    </button>
  );
  const all = groups.reduce((sum, { total }) => sum + total, 0);

  return (
    <>
      <div class="tools">
        <input
          type="search"
          aria-label="Search cases"
          placeholder="Search inputs, ids and labels"
          onInput={(event) => {
            setQuery(event.currentTarget.value);
            setMost(FIRST_ROWS);
          }}
        />
        {groups.length > 1 && (
          <fieldset aria-label="Show only">
            {filter(null, "all", all)}
            {groups.map(({ name, total }, group) => filter(group, name, total))}
          </fieldset>
        )}
      </div>
      <table class="rows stacks cases">
        <thead>
          <tr>
            {["case", "outcome", "input", ...head].map((name) => (
              <th scope="col">{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {found.slice(0, most).map(({ group, id, input, remark, cells }) => (
            <tr>
              <th scope="row">{id}</th>
              <td>
                <span class={`status ${groups[group]?.tone}`}>{groups[group]?.name}</span>
              </td>
              <td class="input">
                <bdi>{input}</bdi>
                {remark && <small>{remark}</small>}
              </td>
              {cells.map((cell, column) => (
                <td data-head={head[column]}>{nameParts(cell).map((part) => [part, part.endsWith("_") && <wbr />])}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <p class="more">
        <span role="status">
          {found.length === 0
            ? "No case matches"
            : `Showing ${whole(Math.min(most, found.length))} of ${counted(found.length, "case")}`}
        </span>
        {found.length > most && (
          <button type="button" onClick={() => setMost(most + MORE_ROWS)}>
            Show more
          </button>
        )}
      </p>
    </>
  );
}
