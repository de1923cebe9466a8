import type { Attributes } from "../../functions/store/items.ts";
import { itemsOf } from "../../local/statements.ts";

/** The items that a put or a batch of statements asked to store. A batch answers 200 though some of its statements fail. */
export function writesIn(
  input: Parameters<typeof itemsOf>[0],
  { status, body }: { status: number; body: string },
): { item: Attributes; isStored: boolean }[] {
  const { Responses } = JSON.parse(body);
  return itemsOf(input).map((item, index) => ({
    item,
    isStored: status === 200 && !Responses?.[index].Error,
  }));
}

/** The items and index entries that the table read for this answer, whether or not a filter then dropped them. */
export function rowsIn(output: { ScannedCount?: number; Responses?: object; Item?: object }): number {
  return output.ScannedCount ?? (output.Item ? 1 : Object.values(output.Responses ?? {}).flat().length);
}
