import type * as z from "zod";
import { openPems, platformRef } from "../../endpoints/certificates.ts";
import type { CertificateFacts, StoredCertificate } from "../../model/certificate.ts";
import { type ClientCertificate, holdsKey, PemFault, readClientCertificate } from "../../model/pem.ts";
import { formatTime } from "../../model/time.ts";
import { ApiError, invalid } from "../../requests/errors.ts";
import { validate } from "../../requests/validate.ts";
import { listCertificates, readCertificate } from "../../store/certificates.ts";
import { deleteCertificate, putCertificate } from "../../subscriptions/platform-certificates.ts";
import type { Answer } from "../answers/index.ts";
import type { ApiContext } from "../context.ts";
import { json } from "../gateway.ts";
import { type Route, route } from "../route.ts";
import { certificateKey, certificateRequest } from "../schemas/endpoint-auth.ts";

const ONE = { path: "/v1/client-certificates/{certificate_key}", access: "admin" } as const;

function certificateView(
  { name, facts, savedAt }: StoredCertificate,
  cert?: string,
): Answer<"ClientCertificate"> {
  const { subject, issuer, fingerprint, notAfter } = facts as CertificateFacts;
  return {
    certificate_key: name,
    subject,
    issuer,
    fingerprint,
    expires_at: formatTime(notAfter),
    updated_at: formatTime(savedAt),
    cert,
  };
}

async function pemsIn({
  cert,
  key,
  pfx,
  passphrase,
}: z.output<typeof certificateRequest>): Promise<{ cert: string; key: string }> {
  if (pfx && (cert || key)) throw invalid("pfx", "cannot be given with cert or key");
  if (pfx) {
    const both = (await import("../../subscriptions/pfx.ts")).pfxToPem(pfx, passphrase ?? "");
    if (!holdsKey(both)) throw invalid("pfx", "has no private key; export it again, with its key");
    return { cert: both, key: both };
  }
  if (!cert) throw invalid("cert", "is required, unless pfx is given");
  if (!key && !holdsKey(cert)) throw invalid("key", "is required with cert");
  return { cert, key: key || cert };
}

async function readGiven(
  call: ApiContext,
  body: z.output<typeof certificateRequest>,
): Promise<ClientCertificate> {
  try {
    return readClientCertificate(await pemsIn(body), call.clock.now());
  } catch (error) {
    if (!(error instanceof PemFault)) throw error;
    throw invalid(body.pfx && error.field !== "passphrase" ? "pfx" : error.field, error.message);
  }
}

async function requireCertificate(call: ApiContext, text: string): Promise<StoredCertificate> {
  const key = certificateKey.safeParse(text).data;
  const certificate = key && (await readCertificate(call.table, platformRef(key)));
  if (!certificate) throw new ApiError("certificateNotFound");
  return certificate;
}

export const certificateRoutes: Route[] = [
  route({
    ...ONE,
    method: "PUT",
    operationId: "putClientCertificate",
    summary: "Save one of the platform's client certificates, or renew it for every endpoint that uses it",
    body: certificateRequest,
    answers: { 200: "ClientCertificate", 201: "ClientCertificate" },
    async handle(call, { param, body }) {
      const key = validate(certificateKey, param("certificate_key"), "certificate_key");
      const given = await readGiven(call, body);
      const { certificate, created } = await putCertificate(call, key, given);
      return json(created ? 201 : 200, certificateView(certificate, given.cert));
    },
  }),
  route({
    method: "GET",
    path: "/v1/client-certificates",
    operationId: "listClientCertificates",
    summary: "List the platform's client certificates",
    access: "admin",
    answers: { 200: "ClientCertificateList" },
    handle: async (call) =>
      json(200, { data: (await listCertificates(call.table)).map((one) => certificateView(one)) }),
  }),
  route({
    ...ONE,
    method: "GET",
    operationId: "getClientCertificate",
    summary: "Get a client certificate, without its key",
    answers: { 200: "ClientCertificate" },
    async handle(call, { param }) {
      const certificate = await requireCertificate(call, param("certificate_key"));
      return json(200, certificateView(certificate, (await openPems(call, certificate)).cert));
    },
  }),
  route({
    ...ONE,
    method: "DELETE",
    operationId: "deleteClientCertificate",
    summary: "Delete a client certificate that no subscription uses",
    answers: { 204: null },
    async handle(call, { param }) {
      const user = await deleteCertificate(call, await requireCertificate(call, param("certificate_key")));
      if (user)
        throw new ApiError("certificateInUse", `subscription ${user.key} of tenant ${user.tenantKey} has it`);
      return { status: 204 };
    },
  }),
];
