/** A number with so many significant digits, but for the whole part of a large one. */
export function short(value: number, digits = 2): string {
  const size = Math.abs(value);
  if (size >= 1e6 || (size < 0.001 && size > 0)) return value.toExponential(0);
  return size >= 10 ** digits ? value.toFixed(0) : String(Number(value.toPrecision(digits)));
}
