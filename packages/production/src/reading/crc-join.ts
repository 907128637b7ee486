// A CRC-32 is a polynomial over the bits, with x⁰ in the highest bit. Appending n bytes multiplies it by x⁸ⁿ.
const POLYNOMIAL = 0xedb88320;
const X_TO_THE_8 = 0x00800000;

/** The CRC-32 of two runs of bytes together, from that of each and the length of the second. */
export function joinCrcs(first: number, second: number, secondBytes: number): number {
  let shifted = first;
  let power = X_TO_THE_8;
  for (let left = secondBytes; left > 0; left = Math.floor(left / 2)) {
    if (left % 2 === 1) shifted = multiply(shifted, power);
    power = multiply(power, power);
  }
  return (shifted ^ second) >>> 0;
}

function multiply(a: number, b: number): number {
  let product = 0;
  let term = b;
  for (let bits = a; bits !== 0; bits <<= 1) {
    if (bits & 0x80000000) product ^= term;
    term = term & 1 ? (term >>> 1) ^ POLYNOMIAL : term >>> 1;
  }
  return product;
}
