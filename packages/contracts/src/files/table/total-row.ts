export const TOTAL_ROW = "this row is the total of those above it; remove it";

const TOTAL = /^(?:grand total|totals?|sum):?$/i;

/** Whether a table ends in a spreadsheet's total: a row that says so, and has the sum of some column. */
export function endsInTotal(columns: readonly (readonly unknown[])[]): boolean {
  const saysTotal = columns.some((cells) => TOTAL.test(String(cells.at(-1)).trim()));
  return saysTotal && columns.some(endsInSum);
}

function endsInSum(cells: readonly unknown[]): boolean {
  const numbers = cells.map((cell) => Number(String(cell).replace(",", ".")));
  const terms = numbers.slice(0, -1).filter((number) => number !== 0);
  const sum = terms.reduce((total, term) => total + term, 0);
  // The total may be shown with two decimals.
  return terms.length > 1 && sum !== 0 && Math.abs(sum - Number(numbers.at(-1))) <= 0.005;
}
