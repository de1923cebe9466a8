import { dollars, number, type Table, type Target, verdict } from "../report.ts";
import { billOf, totalOf, type Used } from "./bill.ts";

/** What some webhooks used. `target` is in dollars per million. */
export interface Line {
  name: string;
  used: Used;
  webhooks: number;
  target?: number;
}

export function perMillion({ used, webhooks }: Line): number {
  return (totalOf(used) * 1e6) / webhooks;
}

export function isWithinTarget(line: Line): boolean {
  return perMillion(line) <= (line.target ?? 0);
}

export function billTable(id: string, title: string, lines: Line[]): Table {
  const parts = lines[0] ? Object.keys(billOf(lines[0].used)) : [];
  return {
    id,
    title,
    head: ["", "Total", ...parts, "Write units each", "Target"],
    rows: lines.map((line) => [
      line.name,
      `**${dollars(perMillion(line))}**`,
      ...Object.values(billOf(line.used)).map((part) => dollars((part * 1e6) / line.webhooks)),
      number(line.used.writeUnits / line.webhooks, 1),
      line.target ? `${dollars(line.target)}: ${verdict(isWithinTarget(line))}` : "",
    ]),
  };
}

/** For lines that share a target. */
export function billTarget(measure: string, lines: Line[]): Target {
  const amounts = lines.map(perMillion);
  return {
    measure,
    wanted: dollars(lines[0]?.target ?? 0),
    measured: [...new Set([Math.min(...amounts), Math.max(...amounts)])].map(dollars).join(" to "),
    met: lines.every(isWithinTarget),
  };
}
