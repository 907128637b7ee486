/** The regularised incomplete beta function I_x(a, b), from which the binomial and t distributions follow. */
export function incompleteBeta(x: number, a: number, b: number): number {
  if (x <= 0) return 0;
  if (x >= 1) return 1;
  const front = Math.exp(a * Math.log(x) + b * Math.log1p(-x) - logBeta(a, b));
  // The fraction converges quickly only below the mean; above it, use I_x(a, b) = 1 − I_(1−x)(b, a).
  return x < (a + 1) / (a + b + 2) ? front / (a * fraction(x, a, b)) : 1 - front / (b * fraction(1 - x, b, a));
}

/** The continued fraction 1 + d₁/(1 + d₂/(1 + …)) of I_x(a, b), by Lentz's method. */
function fraction(x: number, a: number, b: number): number {
  let value = 1;
  let numerators = 1;
  let denominators = 0;
  for (let step = 1, change = 0; Math.abs(change - 1) > 1e-15; step++) {
    const m = step >> 1;
    const term = ((step % 2 === 0 ? m * (b - m) : -(a + m) * (a + b + m)) * x) / ((a + step - 1) * (a + step));
    denominators = 1 / (1 + term * denominators || 1e-300);
    numerators = 1 + term / numerators || 1e-300;
    change = numerators * denominators;
    value *= change;
  }
  return value;
}

/** Stirling's form with the large terms cancelled by hand: a difference of log-gammas loses digits on big samples. */
export function logBeta(a: number, b: number): number {
  const main = Math.log((2 * Math.PI) / (a + b)) / 2 - (a - 0.5) * Math.log1p(b / a) - (b - 0.5) * Math.log1p(a / b);
  return main + stirlingRemainder(a) + stirlingRemainder(b) - stirlingRemainder(a + b);
}

/** ln Γ(x) − ((x − ½) ln x − x + ½ ln 2π). */
function stirlingRemainder(x: number): number {
  if (x < 20) return stirlingRemainder(x + 1) + (x + 0.5) * Math.log1p(1 / x) - 1;
  const r = 1 / (x * x);
  return (1 / 12 - r * (1 / 360 - r * (1 / 1260 - r / 1680))) / x;
}
