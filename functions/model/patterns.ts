// The portal runs this in the browser too, so it imports nothing.

/** What lies between a type's dots, each split again at its slashes. */
export type Segments = string[][];

export function segmentsOf(type: string): Segments {
  return type
    .toLowerCase()
    .split(".")
    .map((segment) => segment.split("/"));
}

/** `*` stands for one part, and at the end for one or more. */
function partsFit(pattern: string[], type: string[]): boolean {
  const lengthFits = pattern.at(-1) === "*" ? type.length >= pattern.length : type.length === pattern.length;
  return lengthFits && pattern.every((part, index) => part === "*" || part === type[index]);
}

/** A pattern that ends in `*` also takes any further segments. */
export function fits(pattern: Segments, type: Segments): boolean {
  const isOpenEnded = pattern.at(-1)?.at(-1) === "*";
  return (
    (isOpenEnded || type.length === pattern.length) &&
    pattern.every((parts, index) => partsFit(parts, type[index] ?? []))
  );
}
