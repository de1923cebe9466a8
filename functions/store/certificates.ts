import {
  type CertificateRef,
  certificateDueAt,
  PLATFORM_SCOPE,
  type StoredCertificate,
} from "../model/certificate.ts";
import { EVERYTHING } from "./expressions.ts";
import { fieldsOf, type Item } from "./items.ts";
import { duePartition, type Key, keys } from "./keys.ts";
import { swap } from "./revisions.ts";
import { take } from "./streams.ts";
import type { Table } from "./table.ts";

function keyOf({ scope, name }: CertificateRef): Key {
  return scope === PLATFORM_SCOPE ? keys.certificate(scope, name) : keys.tls(scope, name);
}

function fromItem({ dueAt, ...item }: Item): StoredCertificate {
  return fieldsOf<StoredCertificate>(item);
}

export async function readCertificate(
  table: Table,
  ref: CertificateRef,
): Promise<StoredCertificate | undefined> {
  const item = await table.get(keyOf(ref));
  return item && fromItem(item);
}

export function saveCertificate(
  table: Table,
  certificate: StoredCertificate,
): Promise<StoredCertificate | undefined> {
  const dueAt = certificateDueAt(certificate);
  const due = dueAt === undefined ? {} : { dueAt, due_pk: duePartition(certificate.id) };
  return swap(table, certificate, (next) => ({ ...next, ...keyOf(next), ...due }));
}

/** Leaves it if its PEMs have been replaced since it was read. */
export async function removeCertificate(
  table: Table,
  certificate: CertificateRef & { id: string },
): Promise<void> {
  await table.delete(keyOf(certificate), { expression: "#id = :id", values: { ":id": certificate.id } });
}

/** The platform's, in key order. */
export async function listCertificates(table: Table): Promise<StoredCertificate[]> {
  const { pk: partition } = keys.certificate(PLATFORM_SCOPE, "");
  return (await take(table.query({ partition, ...EVERYTHING, pageSize: 100 }))).map(fromItem);
}
