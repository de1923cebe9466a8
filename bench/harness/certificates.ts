import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import type { RequestListener } from "node:http";
import { createServer, type ServerOptions } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { once } from "../../functions/async/once.ts";
import { type Listening, listen } from "../../local/listen.ts";

export interface Certificate {
  cert: string;
  key: string;
  file: string;
}

const folder = once(() => {
  const path = mkdtempSync(join(tmpdir(), "reknock-bench-"));
  process.on("exit", () => rmSync(path, { recursive: true }));
  return path;
});

export function selfSigned(name: string): Certificate {
  const files = `-keyout ${name}.key -out ${name}.pem`;
  const command = `req -x509 -newkey rsa:2048 -nodes ${files} -subj /CN=${name} -addext subjectAltName=IP:127.0.0.1`;
  execFileSync("openssl", command.split(" "), { cwd: folder(), stdio: "ignore" });
  const [file, keyFile] = [join(folder(), `${name}.pem`), join(folder(), `${name}.key`)];
  return { cert: readFileSync(file, "utf8"), key: readFileSync(keyFile, "utf8"), file };
}

/** Every server has it, and every measured process trusts it. */
export const serverCertificate = once(() => selfSigned("server"));

export interface SecureServer extends Listening {
  /** As a server does when its clients have been silent for a while. */
  closeIdle(): void;
}

export async function listenSecurely(
  handle: RequestListener,
  more: ServerOptions = {},
): Promise<SecureServer> {
  const { cert, key } = serverCertificate();
  const server = createServer({ cert, key, ...more }, handle);
  const { url, close } = await listen(server);
  return { url: url.replace("http:", "https:"), close, closeIdle: () => server.closeIdleConnections() };
}
