import * as z from "zod";
import { MAX_REFERENCES } from "../model/event.ts";
import { eventType, preciseTime, tenantKey, writtenEventId, writtenReference } from "./fields.ts";

export const MAX_BATCH_EVENTS = 100;

export const publishRequest = z
  .strictObject({
    tenant_key: tenantKey,
    event_type: eventType.refine(
      (type) => !/^reknock\./i.test(type),
      "must not start with reknock., which is reserved",
    ),
    event_data: z
      .unknown()
      .refine((value) => value !== undefined, "is required")
      .describe("Any JSON value. It is delivered as it was written."),
    event_id: writtenEventId.nullish().describe("Send one, so that a retry is safe."),
    event_datetime: preciseTime.nullish(),
    ordering_key: writtenReference
      .nullish()
      .describe("An ordered subscription gets the events of one key one at a time."),
    references: z
      .array(writtenReference)
      .max(MAX_REFERENCES)
      .nullish()
      .describe("What to find it by, such as a payment's id."),
  })
  .meta({ id: "PublishRequest" });

function batchOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ events: z.ZodArray<Item> }, z.core.$strict> {
  return z.strictObject({ events: z.array(item).min(1).max(MAX_BATCH_EVENTS) });
}

/** Its events are checked one by one. */
export const batchRequest = batchOf(z.unknown());
export const documentedBatchRequest = batchOf(publishRequest);
