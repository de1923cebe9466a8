import { execFileSync, spawnSync } from "node:child_process";
import { createPrivateKey, generateKeyPairSync } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readAuthorities, readClientCertificate } from "../../functions/model/pem.ts";
import { pfxToPem } from "../../functions/subscriptions/pfx.ts";
import { certify } from "../outbound/certify.ts";
import { temporaryFolder } from "../support/dev-server.ts";
import { DAY } from "../support/reknock.ts";

const root = certify({ name: "Root", endsInDays: 9 });
const middle = certify({ name: "Middle", issuer: root });
const leaf = certify({ name: "Leaf", host: "client.invalid", issuer: middle });
const chain = leaf.cert + middle.cert + root.cert;

const read = (cert, key = cert, now = Date.now()) => readClientCertificate({ cert, key }, now);
const clean = read(chain, leaf.key);

function faultOf(work) {
  try {
    work();
  } catch ({ field, message }) {
    return `${field} ${message}`;
  }
}

const PASTED = {
  "LF line ends": (text) => text.replaceAll("\r", ""),
  "escaped line ends": (text) => JSON.stringify(text),
  "twice escaped line ends and slashes": (text) =>
    JSON.stringify(JSON.stringify(text)).replaceAll("/", "\\/"),
  "one line": (text) => text.replace(/\s+/g, " "),
  "no line ends at all": (text) => text.replace(/[\r\n]/g, ""),
  "an indent and a byte order mark": (text) => `\ufeff${text.replace(/^/gm, "    ")}`,
  "a word processor's dashes": (text) => text.replaceAll("-----", "—–"),
  "bag attributes": (text) =>
    text.replace(/^-----BEGIN/gm, "Bag Attributes\n  localKeyID: 01 00\nsubject=CN = a\n$&"),
};

test.each(Object.keys(PASTED))("PEM with %s reads like a clean one", (name) => {
  expect(read(PASTED[name](chain), PASTED[name](leaf.key))).toEqual(clean);
  expect(readAuthorities(PASTED[name](root.cert), Date.now())).toBe(root.cert.replaceAll("\r", ""));
});

test("the chain is put in order, from one text with the key, repeats and strangers", () => {
  expect(clean).toMatchObject({
    cert: chain.replaceAll("\r", ""),
    facts: { subject: "CN=Leaf", issuer: "CN=Middle" },
  });
  const stranger = certify({ name: "Stranger" });
  expect(read(root.cert + leaf.key + stranger.cert + middle.cert + leaf.cert + middle.cert)).toEqual(clean);
});

test("what cannot be used is refused with its cause", () => {
  const encrypted = (type) =>
    createPrivateKey(leaf.key).export({ type, format: "pem", cipher: "aes-128-cbc", passphrase: "p" });
  const otherKind = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
  for (const [work, fault] of [
    [() => read(leaf.cert, root.key), /^key does not match/],
    [() => read(leaf.cert, otherKind), /^key does not match/],
    [() => read(leaf.cert, encrypted("pkcs8")), /^key is encrypted/],
    [() => read(leaf.cert, encrypted("pkcs1")), /^key is encrypted/],
    [() => read(leaf.cert, leaf.key + root.key), /^key has more than one/],
    [() => read(leaf.cert, leaf.cert), /^key must be a private key/],
    [() => read(leaf.cert, leaf.key.replace("MII", "")), /^key .* damaged/],
    [() => read(leaf.key, leaf.cert), /^cert has a private key, but no certificate/],
    [() => read(chain.slice(0, -100), leaf.key), /^cert is cut short/],
    [() => read(leaf.cert.replace("MII", "AII"), leaf.key), /^cert .* damaged/],
    [
      () => read(leaf.cert.replaceAll("CERTIFICATE", "CERTIFICATE REQUEST"), leaf.key),
      /^cert is a certificate request/,
    ],
    [() => read("/etc/ssl/client.pem", leaf.key), /^cert must be PEM/],
    [() => read(leaf.cert, leaf.key, Date.now() + 2 * DAY), /^cert expired on/],
    [() => read(leaf.cert, leaf.key, Date.now() - 11 * DAY), /^cert is not valid until/],
    [() => readAuthorities(middle.cert, Date.now() + 2 * DAY), /^ca expired on/],
  ])
    expect(faultOf(work)).toMatch(fault);
  expect(faultOf(() => readAuthorities(middle.cert + root.cert, Date.now() + 2 * DAY))).toBeUndefined();
});

const lacksOpenSsl = !/^OpenSSL [3-9]/.test(spawnSync("openssl", ["version"]).stdout?.toString() ?? "");

describe.skipIf(lacksOpenSsl && process.env.CI !== "true")("a file that OpenSSL made", () => {
  function openssl(command, passphrase = "") {
    const cwd = temporaryFolder();
    writeFileSync(join(cwd, "in"), leaf.key + chain);
    for (const line of command.split(" && "))
      execFileSync("openssl", line.split(" "), {
        cwd,
        stdio: "ignore",
        env: { ...process.env, PASS: passphrase },
      });
    return readFileSync(join(cwd, "out"));
  }
  const EXPORT = "pkcs12 -export -in in -out out -passout env:PASS";
  const pfx = (command, passphrase) => openssl(command, passphrase).toString("base64");

  test.each([
    ["RC2 and 3DES", " -legacy", "secret"],
    ["RC2 and 3DES", " -legacy", "ação"],
    ["RC2 and 3DES", " -legacy", ""],
    ["AES", "", "secret"],
    ["AES", "", "ação"],
    ["AES", "", ""],
    ["no cipher", " -keypbe NONE -certpbe NONE -nomac", ""],
  ])("is read as a PFX with %s%s and the passphrase %j", (_name, flags, passphrase) => {
    expect(read(pfxToPem(pfx(EXPORT + flags, passphrase), passphrase))).toEqual(clean);
  });

  test("is read as a PFX with an elliptic key", () => {
    const make =
      "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=ec -keyout key -out in";
    expect(read(pfxToPem(pfx(`${make} && ${EXPORT} -inkey key`, "p"), "p")).facts.subject).toBe("CN=ec");
  });

  test("is refused with its cause", () => {
    const file = pfx(EXPORT, "p");
    expect(faultOf(() => pfxToPem(file, "ã"))).toBe("passphrase does not open the PFX file");
    expect(faultOf(() => pfxToPem(file, ""))).toBe("passphrase is needed to open the PFX file");
    for (const other of [
      file.slice(0, 500),
      "client.pfx",
      btoa(chain),
      openssl("x509 -in in -outform der -out out").toString("base64"),
    ])
      expect(faultOf(() => pfxToPem(other, "p"))).toMatch(/^pfx /);
    const weak = openssl("req -x509 -newkey rsa:512 -nodes -subj /CN=weak -keyout out -out out").toString();
    expect(faultOf(() => read(weak))).toMatch(/^cert cannot be used for TLS: .*too small/);
  });
});
