import { together } from "../async/together.ts";
import { EVERYTHING } from "./expressions.ts";
import { partitionsOf } from "./keys.ts";
import { take } from "./streams.ts";
import type { Table } from "./table.ts";

const ITEMS_A_PARTITION = 100;

/** Deletes some of a tenant's items, all but the job that is doing it, and says how many. */
export async function eraseSome(table: Table, tenantId: string, ownJobKey: string): Promise<number> {
  const found = await together(
    partitionsOf(tenantId).map((partition) =>
      take(
        table.query({ partition, ...EVERYTHING, pageSize: ITEMS_A_PARTITION, only: ["pk", "sk"] }),
        ITEMS_A_PARTITION,
      ),
    ),
  );
  const doomed = found.flat().filter((item) => item.sk !== ownJobKey);
  await together(doomed.map(table.discard));
  return doomed.length;
}
