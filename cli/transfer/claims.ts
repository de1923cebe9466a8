import { hash } from "node:crypto";

/** What a row can be told from others by. `key` is that of the subscription that it was matched to. */
export interface Endpoint {
  tenant: string;
  url: string;
  externalId?: string;
  key?: string;
  /** The row has an external_id or a subscription's key, so it may share its URL with other such rows. */
  named: boolean;
}

function digest(...parts: string[]): string {
  return hash("sha256", JSON.stringify(parts), "buffer").toString("latin1", 0, 12);
}

/**
 * Which row each endpoint belongs to. If a later row could overwrite an earlier one, every run of the file would
 * change the endpoint twice. This alone grows with the file, so it keeps short digests.
 */
export class Claims {
  private readonly numbers = new Map<string, number>();

  private static names({ tenant, externalId, key }: Endpoint): string[] {
    return [...(key ? [digest("key", key)] : []), ...(externalId ? [digest("id", tenant, externalId)] : [])];
  }

  /** The number of an earlier row for the same endpoint. */
  rivalOf(endpoint: Endpoint): number | undefined {
    const sorts = endpoint.named ? ["unnamed"] : ["unnamed", "named"];
    return [...Claims.names(endpoint), ...sorts.map((sort) => digest(sort, endpoint.tenant, endpoint.url))]
      .map((name) => this.numbers.get(name))
      .find((number) => number !== undefined);
  }

  has(key: string): boolean {
    return this.numbers.has(digest("key", key));
  }

  add(endpoint: Endpoint, number: number): void {
    const byUrl = digest(endpoint.named ? "named" : "unnamed", endpoint.tenant, endpoint.url);
    for (const name of [...Claims.names(endpoint), byUrl]) this.numbers.set(name, number);
  }
}
