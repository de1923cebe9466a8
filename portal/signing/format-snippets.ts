import type { Recipe } from "./recipe.ts";
import type { Snippets } from "./standard-snippets.ts";

/** A string of JSON means the same in all three languages, so a format's text stays text. */
const quoted = (text: string): string => JSON.stringify(text);

const lines = (...all: (string | string[] | false | undefined)[]): string =>
  `${all
    .flat()
    .filter((line) => typeof line === "string")
    .join("\n")}\n`;

/** Each piece of the signed text, as an expression for its bytes. */
function pieces({ signed }: Recipe, body: string, bytesOf: (text: string) => string): string[] {
  return signed.map((part) => {
    if (typeof part === "string") return bytesOf(quoted(part));
    return part.name === "body" ? body : bytesOf(part.name);
  });
}

const inSeconds = (value: string, perSecond: number): string =>
  perSecond > 1 ? `${value} / ${perSecond}` : value;

function node(recipe: Recipe): string {
  const { readings, hash, encoding, join, takesUrl, clock } = recipe;
  const updates = pieces(recipe, "rawBody", (text) => text).map((piece) => `.update(${piece})`);
  return lines(
    'import { createHmac, timingSafeEqual } from "node:crypto";',
    "",
    `export function verify(secret, headers, rawBody${takesUrl ? ", url" : ""}) {`,
    '  const read = (name, pattern) => new RegExp(pattern).exec(headers[name] ?? "")?.[1] ?? "";',
    readings.map(
      ({ name, header, pattern }) => `  const ${name} = read(${quoted(header)}, ${quoted(pattern)});`,
    ),
    clock && `  if (!(Math.abs(Date.now() / 1000 - ${inSeconds(...clock)}) <= 300)) return false;`,
    "",
    `  const mac = createHmac("${hash}", secret)${updates.join("")};`,
    `  const expected = Buffer.from(mac.digest("${encoding}"));`,
    `  return ${join ? `signature.split(${quoted(join)})` : "[signature]"}`,
    "    .map((given) => Buffer.from(given))",
    "    .some((given) => given.length === expected.length && timingSafeEqual(given, expected));",
    "}",
  );
}

function python(recipe: Recipe): string {
  const { readings, hash, encoding, join, takesUrl, clock } = recipe;
  const signatures = join ? `signature.split(${quoted(join)})` : "[signature]";
  return lines(
    "import base64, hmac, re, time",
    "",
    `def verify(secret: str, headers, raw_body: bytes${takesUrl ? ", url: str" : ""}) -> bool:`,
    "    def read(name, pattern):",
    '        match = re.match(pattern, headers.get(name, ""))',
    '        return match[1] if match else ""',
    "",
    readings.map(({ name, header, pattern }) => `    ${name} = read(${quoted(header)}, ${quoted(pattern)})`),
    clock && [
      `    if abs(time.time() - ${inSeconds(`int(${clock[0]} or 0)`, clock[1])}) > 300:`,
      "        return False",
    ],
    "",
    `    signed = ${pieces(recipe, "raw_body", (text) => `${text}.encode()`).join(" + ")}`,
    `    mac = hmac.digest(secret.encode(), signed, "${hash}")`,
    `    expected = ${encoding === "hex" ? "mac.hex().encode()" : "base64.b64encode(mac)"}`,
    `    return any(hmac.compare_digest(given.encode(), expected) for given in ${signatures})`,
  );
}

function java(recipe: Recipe): string {
  const { readings, hash, encoding, join, takesUrl, clock } = recipe;
  const algorithm = quoted(`Hmac${hash.toUpperCase()}`);
  const encode = encoding === "hex" ? "HexFormat.of().formatHex" : "Base64.getEncoder().encodeToString";
  return lines(
    "import static java.nio.charset.StandardCharsets.UTF_8;",
    "import java.security.*;",
    "import java.util.*;",
    "import java.util.regex.*;",
    "import javax.crypto.Mac;",
    "import javax.crypto.spec.SecretKeySpec;",
    "",
    "class Webhooks {",
    "  static String read(Map<String, String> headers, String name, String pattern) {",
    '    Matcher match = Pattern.compile(pattern).matcher(headers.getOrDefault(name, ""));',
    '    return match.matches() ? match.group(1) : "";',
    "  }",
    "",
    `  static boolean verify(String secret, Map<String, String> headers, byte[] rawBody${takesUrl ? ", String url" : ""})`,
    "      throws GeneralSecurityException {",
    readings.map(
      ({ name, header, pattern }) =>
        `    String ${name} = read(headers, ${quoted(header)}, ${quoted(pattern)});`,
    ),
    clock &&
      `    if (Math.abs(System.currentTimeMillis() / 1000 - ${inSeconds(`Long.parseLong("0" + ${clock[0]})`, clock[1])}) > 300) return false;`,
    "",
    `    Mac mac = Mac.getInstance(${algorithm});`,
    `    mac.init(new SecretKeySpec(secret.getBytes(UTF_8), ${algorithm}));`,
    pieces(recipe, "rawBody", (text) => `${text}.getBytes(UTF_8)`).map(
      (piece) => `    mac.update(${piece});`,
    ),
    `    byte[] expected = ${encode}(mac.doFinal()).getBytes();`,
    join
      ? [
          `    return Arrays.stream(signature.split(Pattern.quote(${quoted(join)})))`,
          "        .anyMatch(given -> MessageDigest.isEqual(given.getBytes(), expected));",
        ]
      : "    return MessageDigest.isEqual(signature.getBytes(), expected);",
    "  }",
    "}",
  );
}

/** Code that checks a format's own signature. */
export function formatSnippets(recipe: Recipe): Snippets {
  return { "Node.js": node(recipe), Python: python(recipe), Java: java(recipe) };
}
