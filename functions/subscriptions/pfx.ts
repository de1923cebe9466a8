import forge from "node-forge";
import { PemFault } from "../model/pem.ts";

// Many PFX files are encrypted with RC2, which OpenSSL 3, and so Node, no longer reads.

const { asn1, pki, pkcs12 } = forge;

function parse(base64: string): forge.Asn1 {
  try {
    return asn1.fromDer(Buffer.from(base64, "base64").toString("latin1"), { parseAllBytes: false });
  } catch {
    throw new PemFault("pfx", "must be a whole PKCS #12 file (.pfx or .p12), in base64");
  }
}

/**
 * The older ciphers take a passphrase as UTF-16, like the file's MAC, and AES takes it as UTF-8. forge gives all of them
 * the same text, so AES needs a second try without the MAC. The key is checked against its certificate anyway.
 */
function decrypt(base64: string, passphrase: string): forge.Pfx {
  const utf8 = Buffer.from(passphrase).toString("latin1");
  try {
    return pkcs12.pkcs12FromAsn1(parse(base64), false, passphrase);
  } catch (error) {
    if (utf8 === passphrase) throw error;
    const file = parse(base64);
    return pkcs12.pkcs12FromAsn1({ ...file, value: file.value.slice(0, 2) }, false, utf8);
  }
}

/** forge reads only RSA, and leaves any other key or certificate as it found it. */
function pemOf(bag: forge.Bag): string {
  const block = (label: string, value: forge.Asn1): string => {
    const body = Buffer.from(asn1.toDer(value).getBytes(), "latin1").toString("base64");
    return `-----BEGIN ${label}-----\n${body}\n-----END ${label}-----\n`;
  };
  if (bag.key) return pki.privateKeyToPem(bag.key);
  if (bag.cert) return pki.certificateToPem(bag.cert);
  return bag.asn1 ? block(bag.type === pki.oids.certBag ? "CERTIFICATE" : "PRIVATE KEY", bag.asn1) : "";
}

/** The file's certificates and key, as one PEM text. */
export function pfxToPem(base64: string, passphrase: string): string {
  try {
    return decrypt(base64, passphrase)
      .safeContents.flatMap(({ safeBags }) => safeBags.map(pemOf))
      .join("");
  } catch (error) {
    if (error instanceof PemFault) throw error;
    if (/not an PKCS|unsupported|only PKCS|iteration/i.test((error as Error).message))
      throw new PemFault("pfx", "is not a kind of PKCS #12 file that can be read; give cert and key in PEM");
    throw new PemFault(
      "passphrase",
      passphrase ? "does not open the PFX file" : "is needed to open the PFX file",
    );
  }
}
