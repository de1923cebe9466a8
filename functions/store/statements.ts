import type { BatchStatementRequest } from "@aws-sdk/client-dynamodb";
import QuickLRU from "quick-lru";
import type { Wire } from "../aws/dynamodb.ts";
import type { Attributes } from "./items.ts";

export type Statement = Wire<BatchStatementRequest>;

/** As many webhooks as the largest batch makes. An item that has been forgotten is put by itself. */
const MAX_KNOWN_ITEMS = 5000;

function nameOf({ pk, sk }: Attributes, rev: string | undefined): string {
  return `${pk?.S} ${sk?.S} ${rev}`;
}

/**
 * Puts in PartiQL, in which alone DynamoDB takes conditional writes in batches at their plain price. PartiQL cannot
 * replace an item, only set and remove attributes, so this notes the attributes of each revision that it is shown.
 * Only our own names become text: every value is a parameter.
 */
export class Statements {
  private readonly attributesOf = new QuickLRU<string, string[]>({ maxSize: MAX_KNOWN_ITEMS });

  constructor(private readonly table: string) {}

  note(item: Attributes): void {
    if (item.rev) this.attributesOf.set(nameOf(item, item.rev.S), Object.keys(item));
  }

  /** Stores `item` in place of the revision `read`, or where there is none. Undefined if that revision is not known. */
  put(item: Attributes, read: string | undefined): Statement | undefined {
    if (read === undefined) {
      const fields = Object.keys(item).map((name) => `'${name}':?`);
      return { Statement: `INSERT INTO "${this.table}" VALUE {${fields}}`, Parameters: Object.values(item) };
    }
    const stored = this.attributesOf.get(nameOf(item, read));
    if (!stored) return undefined;
    const { pk, sk, ...fields } = item;
    const changes = [
      ...Object.keys(fields).map((name) => `SET "${name}"=?`),
      ...stored.filter((name) => !(name in item)).map((name) => `REMOVE "${name}"`),
    ];
    return {
      Statement: `UPDATE "${this.table}" ${changes.join(" ")} WHERE "pk"=? AND "sk"=? AND "rev"=?`,
      Parameters: [...Object.values(fields), pk, sk, { S: read }] as Statement["Parameters"],
    };
  }
}
