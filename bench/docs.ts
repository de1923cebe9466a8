import { readFileSync, writeFileSync } from "node:fs";
import { chart } from "./chart.ts";
import { markdown, type Panel, type Table, type Target, targetsTable } from "./report.ts";

const PAGES = ["docs/performance.md", "docs/cost.md"];
const CHART = "docs/images/bench.svg";

/** Replaces what stands between `<!-- bench:ID -->` and `<!-- /bench -->` with the table of that id. */
export function withTables(page: string, tables: Table[]): string {
  return page.replace(/(<!-- bench:([\w-]+) -->\n).*?(<!-- \/bench -->)/gs, (whole, start, id, end) => {
    const table = tables.find((candidate) => candidate.id === id);
    return table ? `${start}\n${markdown(table)}\n\n${end}` : whole;
  });
}

/** The page's table of targets, with these in place of its rows for the same measures, or after them. */
export function mergedTargets(page: string, targets: Target[]): Table {
  const written = /<!-- bench:targets -->(.*?)<!-- \/bench -->/s.exec(page)?.[1]?.trim() ?? "";
  const kept = written
    .split("\n")
    .slice(2)
    .map((line) =>
      line
        .split("|")
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
  const table = targetsTable(targets);
  return { ...table, rows: [...new Map([...kept, ...table.rows].map((row) => [row[0], row])).values()] };
}

export function writeTables(tables: Table[], targets: Target[] = []): void {
  for (const path of PAGES) {
    const page = readFileSync(path, "utf8");
    writeFileSync(path, withTables(page, [...tables, mergedTargets(page, targets)]));
  }
}

export function writeChart(panels: Panel[]): void {
  writeFileSync(CHART, chart(panels));
}
