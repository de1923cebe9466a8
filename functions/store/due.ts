import type { Timer } from "../model/timer.ts";
import type { Lane } from "../model/webhook.ts";
import { timerFor } from "./keys.ts";
import { DUE_INDEX } from "./schema.ts";
import type { Table } from "./table.ts";

export interface Due {
  timer: Timer;
  dueAt: number;
  lane: Lane;
  held: boolean;
}

/** One shard of the due index, most overdue first. */
export async function* scanDue(
  table: Table,
  partition: string,
  from: number,
  to: number,
): AsyncGenerator<Due> {
  for await (const item of table.query({ index: DUE_INDEX, partition, from, to, pageSize: 500 })) {
    const lane = item.lane === "bulk" ? "bulk" : "timers";
    yield { timer: timerFor(item), dueAt: item.dueAt as number, lane, held: item.held === true };
  }
}
