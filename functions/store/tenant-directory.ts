import { together } from "../async/together.ts";
import type { Tenant } from "../model/tenant.ts";
import { EVERYTHING } from "./expressions.ts";
import { TENANT_DIRECTORY } from "./keys.ts";
import { STATE_INDEX } from "./schema.ts";
import { take } from "./streams.ts";
import type { Table } from "./table.ts";
import { readTenant } from "./tenants.ts";

/** A search often finds nothing where it lands, and then the rest of that page was read in vain. */
const FIRST_SEARCH_PAGE = 8;

/** The least text, from `from` on, that starts with `prefix` in some letter case. Capitals sort first. */
function firstMatch(prefix: string, from: string): string | undefined {
  if (prefix === "") return from;
  const [head, rest] = [prefix.charAt(0), prefix.slice(1)];
  for (const letter of new Set([head.toUpperCase(), head.toLowerCase()])) {
    if (letter > from.charAt(0)) return letter + rest.toUpperCase();
    const tail = letter === from.charAt(0) ? firstMatch(rest, from.slice(1)) : undefined;
    if (tail !== undefined) return letter + tail;
  }
  return undefined;
}

/**
 * The index tells capitals from small letters, so the matches lie in several runs: ACME…, Acme…, acme…. The first
 * key after a run says where the next one could start, and all keys in between are skipped.
 */
async function* keysWith(
  table: Table,
  prefix: string,
  start: string,
  pageSize: number,
): AsyncGenerator<string> {
  const wanted = prefix.toLowerCase();
  const range = { index: STATE_INDEX, partition: TENANT_DIRECTORY, to: wanted + EVERYTHING.to, pageSize };
  let from = firstMatch(prefix, start);
  while (from !== undefined) {
    const items = table.query({ ...range, from });
    from = undefined;
    for await (const { pk } of items) {
      const key = pk.slice(pk.indexOf("#") + 1);
      if (!key.toLowerCase().startsWith(wanted)) {
        from = firstMatch(prefix, key);
        break;
      }
      yield key;
    }
  }
}

/** In key order. `after` is the key that the next page starts after, if there may be one. */
export async function listTenants(
  table: Table,
  { prefix = "", after, size }: { prefix?: string; after?: string; size: number },
): Promise<{ tenants: Tenant[]; after?: string }> {
  const start = (after ?? "") + EVERYTHING.from;
  const found = await take(keysWith(table, prefix, start, prefix ? FIRST_SEARCH_PAGE : size + 1), size + 1);
  const tenants = await together(found.slice(0, size).map((key) => readTenant(table, key)));
  return {
    tenants: tenants.filter((tenant) => tenant !== undefined),
    after: found.length > size ? found[size - 1] : undefined,
  };
}
