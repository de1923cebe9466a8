import type { Cause } from "./faults.ts";

/** The API's limit for each of a CA, a certificate and a key. */
const MAX_LENGTH = 32 * 1024;

const SEQUENCE = 0x30;

/** What is first inside DER's outer SEQUENCE, after a length in its long form. Text never starts like that. */
function firstInDer(bytes: Uint8Array): number | undefined {
  const [tag, length = 0] = bytes;
  return tag === SEQUENCE && length >= 0x80 ? bytes[2 + length - 0x80] : undefined;
}

/** A certificate's or a key's file as PEM text, or why it cannot be had so. */
export async function readPemFile(file: File): Promise<{ text: string } | { cause: Cause }> {
  if (file.size > 2 * MAX_LENGTH) return { cause: "pemLong" };
  const bytes = new Uint8Array(await file.arrayBuffer());
  const first = firstInDer(bytes);
  if (first === SEQUENCE) {
    const lines = btoa(String.fromCharCode(...bytes)).replace(/.{1,64}/g, "$&\n");
    return { text: `-----BEGIN CERTIFICATE-----\n${lines}-----END CERTIFICATE-----\n` };
  }
  // Windows PowerShell writes UTF-16.
  const text = new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
  if (first === undefined && text.includes("BEGIN")) return { text: text.replace(/\r\n?/g, "\n") };
  return { cause: /\.(pfx|p12)$/i.test(file.name) ? "filePfx" : "fileNotPem" };
}
