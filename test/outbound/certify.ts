import { generateKeyPairSync } from "node:crypto";
import forge from "node-forge";

const DAY = 86_400_000;

let serial = 0;

/** For an authority unless given a `host`; self-signed unless given an `issuer`. */
export function certify({ name, host = undefined, issuer = undefined, endsInDays = 1 }) {
  const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({
    type: "pkcs1",
    format: "pem",
  });
  const privateKey = forge.pki.privateKeyFromPem(key);
  const certificate = forge.pki.createCertificate();
  certificate.publicKey = forge.pki.setRsaPublicKey(privateKey.n, privateKey.e);
  certificate.serialNumber = `1${++serial}`;
  certificate.validity.notBefore = new Date(Date.now() - 10 * DAY);
  certificate.validity.notAfter = new Date(Date.now() + endsInDays * DAY);
  certificate.setSubject([{ name: "commonName", value: name }]);
  certificate.setIssuer([{ name: "commonName", value: issuer?.name ?? name }]);
  certificate.setExtensions([
    host
      ? { name: "subjectAltName", altNames: [{ type: 2, value: host }] }
      : { name: "basicConstraints", cA: true },
  ]);
  certificate.sign(issuer?.privateKey ?? privateKey, forge.md.sha256.create());
  return { name, key, privateKey, cert: forge.pki.certificateToPem(certificate) };
}
