const BUILT_IN = new Map([
  ["reknock", "Type, time and data"],
  ["standard", "Standard Webhooks"],
  ["cloudevents", "CloudEvents"],
]);

/** How an endpoint's requests are signed. */
export const SIGNING_EN = {
  formatName: (key: string) => BUILT_IN.get(key) ?? key,
  scheme: "How requests are signed",
  header: "Signature header",
  signed: "Signed text",
  algorithm: "Algorithm",
  written: (algorithm: string, encoding: string) => `${algorithm}, written in ${encoding}`,
  key: "Key",
  keys: {
    standard: "The secret after whsec_, decoded from base64",
    plain: "The secret's whole text, in UTF-8, with nothing removed or decoded",
    ed25519: "The public key after whpk_, decoded from base64",
  },
  otherHeaders: "Other headers",
  body: "Body",
  contentType: "Content type",
  placeholders: "Each {{name}} stands for a value of the request, and {{body}} for its exact bytes.",
  standardToo: "Every request also has the Standard Webhooks headers.",
  standardInstead: "This code checks the Standard Webhooks signature, which every request has too.",
  passUrl: "Pass the endpoint's URL as it is saved here, without a user name.",
  libraries: {
    standard: "Any Standard Webhooks library works too.",
    plain: "A Standard Webhooks library needs whsec_ followed by the base64 of this secret.",
    ed25519: "Few Standard Webhooks libraries check Ed25519. Python needs the cryptography package.",
  },
  publicKey: "Public key",
  publicKeyHelp:
    "Requests are signed with a private key that we keep. This key only verifies, so it is no secret.",
  rotateKeyTitle: "Rotate the signing key",
  keyRotated: "The key was rotated. Give your server the new public key.",
  rotateOnceHelp:
    "This format has room for one signature. It stays on the old secret for the time that you choose, and then moves to the new one. Have your server accept both until then.",
  otherKind:
    "For the webhook-signature header, a whsec_ secret is decoded and a plain one is not. If your server checks that header, it needs the code that this page shows afterwards.",
  rotatedOnce:
    "The secret was rotated. Have your server accept the new one, and the old one until its time is up.",
};

/** Of a client certificate. */
export const ACCESS_EN = {
  expiring: (when: string) => `The client certificate expires ${when}`,
  expired: "The client certificate has expired",
  validUntil: "valid until",
  needsIt: "A server refuses an expired certificate, which stops deliveries.",
  renew: "Put a new one in the settings.",
  weRenew: "This one is ours to renew: contact us if we have not.",
  passOn: "Tell someone who can change this endpoint.",
};
