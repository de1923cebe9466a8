/** Edits that turn one text into the other, where two neighbours may change places. Above `most` it may stop counting. */
function distance(a: string, b: string, most: number): number {
  if (Math.abs(a.length - b.length) > most) return most + 1;
  const at = (row: number[], index: number): number => row[index] as number;
  let older: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const kept = isSwap ? at(older, j - 2) + 1 : at(above, j - 1) + Number(a[i - 1] !== b[j - 1]);
      row.push(Math.min(kept, at(above, j) + 1, at(row, j - 1) + 1));
    }
    if (Math.min(...row) > most) return most + 1;
    [older, above] = [above, row];
  }
  return at(above, b.length);
}

const SEPARATORS = /([./])/;

/** A type with `*` wherever the pattern has one, so that `paymnet.*` is compared with `payment.*`. */
function inShapeOf(pattern: string[], type: string): string {
  const parts = type.split(SEPARATORS).map((part, index) => (pattern[index] === "*" ? "*" : part));
  return (pattern.at(-1) === "*" ? parts.slice(0, pattern.length) : parts).join("");
}

/** The pattern most like this one that matches one of the types, unless over half of it would have to change. */
export function nearestPattern(pattern: string, types: string[]): string | undefined {
  const wanted = pattern.toLowerCase();
  const group = types.find((type) => type.toLowerCase().replace(/[./].*/, "") === wanted);
  if (group) return `${group.slice(0, wanted.length + 1)}*`;
  const parts = pattern.split(SEPARATORS);
  let nearest: string | undefined;
  let most = Math.min(12, Math.floor(wanted.length / 2));
  for (const candidate of new Set(types.map((type) => inShapeOf(parts, type)))) {
    const edits = distance(wanted, candidate.toLowerCase(), most);
    if (edits <= most) [nearest, most] = [candidate, edits - 1];
  }
  return nearest;
}
