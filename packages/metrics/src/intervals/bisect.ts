/** The smallest double in `(low, high]` that passes a test which fails up to some point and passes from there on. */
export function bisect(passes: (x: number) => boolean, low: number, high: number): number {
  for (let middle = (low + high) / 2; low < middle && middle < high; middle = (low + high) / 2) {
    if (passes(middle)) high = middle;
    else low = middle;
  }
  return high;
}
