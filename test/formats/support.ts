import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { rawEvent } from "../support/examples.ts";
import { startReknock } from "../support/reknock.ts";

export function readyFormat(name) {
  return JSON.parse(readFileSync(new URL(`../../examples/formats/${name}.json`, import.meta.url), "utf8"));
}

/** One tenant, with one subscription in `format`: the key of a built-in one, or one to save as `ours`. */
export async function startFormatScene(format, { answer = undefined, subscription: fields = {} } = {}) {
  const reknock = await startReknock();
  async function putFormat(definition, key = "ours") {
    const { status, text } = await reknock.admin.put(`/v1/formats/${key}`, definition);
    expect(status, text).toBeLessThan(300);
  }
  if (typeof format !== "string") await putFormat(format);
  const tenant = await reknock.tenant();
  const receiver = await reknock.receiver(answer);
  const subscription = await tenant.subscribe(receiver, {
    format: typeof format === "string" ? format : "ours",
    ...fields,
  });
  /** Publishes exactly this JSON text, and returns its webhook. */
  async function publish(json = '{"n": 1.10}', event = {}, options = undefined) {
    const { body, text } = await reknock.admin.post(
      "/v1/events",
      rawEvent(tenant.eventOf(event), json),
      options,
    );
    expect(body.webhooks, text).toHaveLength(1);
    return body.webhooks[0];
  }
  return { reknock, tenant, receiver, subscription, putFormat, publish };
}
