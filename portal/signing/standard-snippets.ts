import type { Endpoint } from "../api.ts";

/** Each takes the secret, the request's headers by lower-case name, and its body as bytes. */
export type Snippets = Record<"Node.js" | "Python" | "Java", string>;

/** How each language turns a secret into the key. */
const KEYS = {
  standard: {
    node: 'Buffer.from(secret.replace("whsec_", ""), "base64")',
    python: 'base64.b64decode(secret.removeprefix("whsec_"))',
    java: "Base64.getDecoder().decode(secret.substring(6))",
  },
  plain: {
    node: "Buffer.from(secret)",
    python: "secret.encode()",
    java: "secret.getBytes(java.nio.charset.StandardCharsets.UTF_8)",
  },
};

const withHmac = (key: (typeof KEYS)["plain"]): Snippets => ({
  "Node.js": `import { createHmac, timingSafeEqual } from "node:crypto";

export function verify(secret, headers, rawBody) {
  const id = headers["webhook-id"];
  const timestamp = headers["webhook-timestamp"];
  if (!(Math.abs(Date.now() / 1000 - timestamp) <= 300)) return false;

  const key = ${key.node};
  const mac = createHmac("sha256", key).update(id + "." + timestamp + ".").update(rawBody);
  const expected = Buffer.from("v1," + mac.digest("base64"));
  return (headers["webhook-signature"] ?? "")
    .split(" ")
    .map((given) => Buffer.from(given))
    .some((given) => given.length === expected.length && timingSafeEqual(given, expected));
}
`,
  Python: `import base64, hmac, re, time

def verify(secret: str, headers, raw_body: bytes) -> bool:
    timestamp = headers.get("webhook-timestamp", "")
    if not re.fullmatch("[0-9]{1,12}", timestamp) or abs(time.time() - int(timestamp)) > 300:
        return False

    key = ${key.python}
    signed = f"{headers.get('webhook-id')}.{timestamp}.".encode() + raw_body
    expected = b"v1," + base64.b64encode(hmac.digest(key, signed, "sha256"))
    signatures = headers.get("webhook-signature", "").encode().split()
    return any(hmac.compare_digest(given, expected) for given in signatures)
`,
  Java: `import java.security.*;
import java.util.*;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

class Webhooks {
  static boolean verify(String secret, Map<String, String> headers, byte[] rawBody)
      throws GeneralSecurityException {
    String timestamp = headers.getOrDefault("webhook-timestamp", "");
    if (!timestamp.matches("[0-9]{1,12}")) return false;
    if (Math.abs(System.currentTimeMillis() / 1000 - Long.parseLong(timestamp)) > 300) return false;

    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(${key.java}, "HmacSHA256"));
    mac.update((headers.get("webhook-id") + "." + timestamp + ".").getBytes());
    byte[] expected = ("v1," + Base64.getEncoder().encodeToString(mac.doFinal(rawBody))).getBytes();
    return Arrays.stream(headers.getOrDefault("webhook-signature", "").split(" "))
        .anyMatch(given -> MessageDigest.isEqual(given.getBytes(), expected));
  }
}
`,
});

const WITH_ED25519: Snippets = {
  "Node.js": `import { createPublicKey, verify as verifySignature } from "node:crypto";

export function verify(publicKey, headers, rawBody) {
  const id = headers["webhook-id"];
  const timestamp = headers["webhook-timestamp"];
  if (!(Math.abs(Date.now() / 1000 - timestamp) <= 300)) return false;

  const x = Buffer.from(publicKey.replace("whpk_", ""), "base64").toString("base64url");
  const key = createPublicKey({ key: { kty: "OKP", crv: "Ed25519", x }, format: "jwk" });
  const signed = Buffer.concat([Buffer.from(id + "." + timestamp + "."), rawBody]);
  return (headers["webhook-signature"] ?? "")
    .split(" ")
    .filter((given) => given.startsWith("v1a,"))
    .some((given) => verifySignature(null, signed, key, Buffer.from(given.slice(4), "base64")));
}
`,
  Python: `import base64, re, time
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

def verify(public_key: str, headers, raw_body: bytes) -> bool:
    timestamp = headers.get("webhook-timestamp", "")
    if not re.fullmatch("[0-9]{1,12}", timestamp) or abs(time.time() - int(timestamp)) > 300:
        return False

    key = Ed25519PublicKey.from_public_bytes(base64.b64decode(public_key.removeprefix("whpk_")))
    signed = f"{headers.get('webhook-id')}.{timestamp}.".encode() + raw_body
    for given in re.findall("v1a,([A-Za-z0-9+/]{86}==)", headers.get("webhook-signature", "")):
        try:
            key.verify(base64.b64decode(given), signed)
            return True
        except InvalidSignature:
            pass
    return False
`,
  Java: `import java.security.*;
import java.security.spec.X509EncodedKeySpec;
import java.util.*;

class Webhooks {
  static boolean verify(String publicKey, Map<String, String> headers, byte[] rawBody)
      throws GeneralSecurityException {
    String timestamp = headers.getOrDefault("webhook-timestamp", "");
    if (!timestamp.matches("[0-9]{1,12}")) return false;
    if (Math.abs(System.currentTimeMillis() / 1000 - Long.parseLong(timestamp)) > 300) return false;

    byte[] x509 = Base64.getDecoder().decode("MCowBQYDK2VwAyEA" + publicKey.substring(5));
    PublicKey key = KeyFactory.getInstance("Ed25519").generatePublic(new X509EncodedKeySpec(x509));
    for (String given : headers.getOrDefault("webhook-signature", "").split(" ")) {
      if (!given.matches("v1a,[A-Za-z0-9+/]{86}==")) continue;
      Signature check = Signature.getInstance("Ed25519");
      check.initVerify(key);
      check.update((headers.get("webhook-id") + "." + timestamp + ".").getBytes());
      check.update(rawBody);
      try {
        if (check.verify(Base64.getDecoder().decode(given.substring(4)))) return true;
      } catch (SignatureException malformed) {
        // The next may be ours.
      }
    }
    return false;
  }
}
`,
};

/** For the Standard Webhooks signature, which every request has. */
export function standardSnippets(kind: Endpoint["secret_kind"]): Snippets {
  return kind === "ed25519" ? WITH_ED25519 : withHmac(KEYS[kind]);
}
