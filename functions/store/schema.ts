/** The table's definition, for the construct and for a local run alike. */
export interface KeyAttribute {
  name: string;
  type: "S" | "N";
}

export interface IndexSchema {
  name: string;
  partitionKey: KeyAttribute;
  sortKey: KeyAttribute;
  /** Besides the keys. */
  projected: string[];
}

/** Work by when it is due: in shards that the sweep reads, and each endpoint's retries in shards of its own. */
export const DUE_INDEX: IndexSchema = {
  name: "due",
  partitionKey: { name: "due_pk", type: "S" },
  sortKey: { name: "dueAt", type: "N" },
  projected: ["lane", "held"],
};

/** Unsent webhooks (waiting, held or failed) by subscription; also tenants, and subscriptions by status. */
export const STATE_INDEX: IndexSchema = {
  name: "state",
  partitionKey: { name: "state_pk", type: "S" },
  sortKey: { name: "state_sk", type: "S" },
  projected: ["status", "eventType", "tenantKey", "expiresAt"],
};

export const TABLE_SCHEMA = {
  partitionKey: { name: "pk", type: "S" } as KeyAttribute,
  sortKey: { name: "sk", type: "S" } as KeyAttribute,
  timeToLive: "ttl",
  indexes: [DUE_INDEX, STATE_INDEX],
};
