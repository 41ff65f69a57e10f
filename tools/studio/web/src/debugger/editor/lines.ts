/** Where a line of one text is in an edited copy: the same words, nearest to where they are expected. From 1. */
export function lineMapper(before: string, after: string): (line: number) => number {
  if (before === after) return (line) => line;
  const [old, now] = [before.split("\n"), after.split("\n")];
  const firstChange = old.findIndex((text, index) => text !== now[index]);
  return (line) => {
    if (firstChange < 0 || line <= firstChange) return line;
    const [text, shifted] = [old[line - 1], line + now.length - old.length];
    const same = now.flatMap((other, index) => (other === text ? index + 1 : []));
    const away = (other: number): number => Math.min(Math.abs(other - line) + 0.5, Math.abs(other - shifted));
    return same.sort((a, b) => away(a) - away(b))[0] ?? Math.min(line, now.length);
  };
}
