import { randomUUID } from "node:crypto";
import * as z from "zod";
import { signedRequest } from "../destinations/http/signed-request.ts";
import { findFormat } from "../endpoints/formats.ts";
import { type SigningSecret, splitPassword } from "../model/credentials.ts";
import { compile, type FormatVersion, versionOf } from "../model/format/format.ts";
import { NEVER, SECOND_MS } from "../model/time.ts";
import { ApiError, invalid } from "../requests/errors.ts";
import { memberOf, readPublication } from "../requests/publication.ts";
import { parseJson, parseSettings, validate } from "../requests/validate.ts";
import type { Answer } from "./answers/index.ts";
import type { ApiContext } from "./context.ts";
import { requireDefinition } from "./format-request.ts";
import { formatKey, formatRequest, previewRequest } from "./schemas/formats.ts";
import { secret as standardSecret } from "./schemas/secrets.ts";
import { requestView } from "./views.ts";

/** Stands for the keys of the subscription and the webhook, which do not exist. */
const NO_KEY = "00000000-0000-4000-8000-000000000000";

async function formatFor(call: ApiContext, json: string): Promise<FormatVersion> {
  const format = parseSettings(json);
  if (typeof format === "string") {
    const saved = await findFormat(call, validate(formatKey, format, "format"));
    if (!saved) throw new ApiError("formatNotFound");
    return saved;
  }
  const request = validate(z.object({ format: formatRequest }), { format });
  const definition = requireDefinition(call, request.format, "format.");
  return compile(versionOf(definition), definition);
}

function secretOf(secret: string, isPlain: boolean): SigningSecret {
  const standard = isPlain ? undefined : standardSecret.safeParse(secret).data;
  return standard ? { secret: standard } : { secret, plain: true };
}

/** The request that a delivery would make, by the same code. Nothing is stored or sent. */
export async function previewFormat(call: ApiContext, text: string): Promise<Answer<"SignedRequest">> {
  const request = validate(previewRequest, parseJson(text));
  const { plain_secret, old_secret } = request;
  const secret = request.secret ?? plain_secret;
  if (!secret) throw invalid("secret", "is required");
  if (request.secret && plain_secret) throw invalid("plain_secret", "cannot be used together with secret");
  const format = await formatFor(call, memberOf(text, "format").text);
  const event = { tenant_key: "acme", ...request.event };
  const { tenantKey, publication } = readPublication(memberOf(text, "event").text, event);

  const now = typeof request.timestamp === "number" ? request.timestamp * SECOND_MS : call.clock.now();
  const { url, password } = splitPassword(request.url);
  const isPlain = Boolean(plain_secret);
  const signed = signedRequest(call.config, now, {
    subscription: { key: NO_KEY, tenantKey, url },
    credentials: {
      ...secretOf(secret, isPlain),
      oldSecrets: old_secret ? [{ ...secretOf(old_secret, isPlain), until: NEVER }] : [],
      headers: request.headers ?? [],
      password,
    },
    format,
    bodyFormat: format,
    message: {
      ...publication,
      id: publication.id ?? randomUUID(),
      occurredAt: publication.occurredAt ?? now,
    },
    webhookKey: NO_KEY,
    attemptNumber: 1,
  });
  return requestView(signed);
}
