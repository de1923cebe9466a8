export interface Table {
  /** Names its place in the docs. */
  id: string;
  title: string;
  head: string[];
  rows: string[][];
}

export interface Target {
  measure: string;
  wanted: string;
  measured: string;
  met: boolean;
}

export interface Panel {
  title: string;
  note: string;
  bars: { name: string; value: number; label: string }[];
}

export interface Report {
  tables: Table[];
  targets: Target[];
  panels?: Panel[];
}

export function number(value: number, digits = 0): string {
  return value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export function ms(value: number): string {
  return `${number(value, value < 100 ? 1 : 0)} ms`;
}

export function micros(valueMs: number): string {
  return `${number(valueMs * 1000)} µs`;
}

export function seconds(valueMs: number): string {
  return `${number(valueMs / 1000, 1)} s`;
}

export function percent(share: number): string {
  return `${number(share * 100)}%`;
}

export function verdict(met: boolean): string {
  return met ? "met" : "**missed**";
}

export function mb(value: number): string {
  return `${number(value)} MB`;
}

export function ratio(value: number): string {
  return `${number(value, 2)}×`;
}

export function dollars(value: number): string {
  return `$${number(value, 2)}`;
}

/** With its columns lined up, for the terminal and for the formatter alike. */
export function markdown({ head, rows }: Table): string {
  const widths = head.map((_, column) =>
    Math.max(3, ...[head, ...rows].map((cells) => cells[column]?.length ?? 0)),
  );
  return [head, widths.map((width) => "-".repeat(width)), ...rows]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`)
    .join("\n");
}

export function targetsTable(targets: Target[]): Table {
  return {
    id: "targets",
    title: "Targets",
    head: ["Measure", "Target", "Measured", "Verdict"],
    rows: targets.map(({ measure, wanted, measured, met }) => [measure, wanted, measured, verdict(met)]),
  };
}
