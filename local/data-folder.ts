import { randomBytes } from "node:crypto";
import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";

export const DEFAULT_DATA_FOLDER = ".reknock";

/** Written at each start, so that the CLI can find the local run. */
export interface ServerInfo {
  url: string;
  adminToken: string;
  pid: number;
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function checkWritable(path: string): void {
  // A run that has the folder in use may delete one of its table's files at any moment.
  if (existsSync(path)) accessSync(path, constants.R_OK | constants.W_OK);
}

/** Holds `table/`, `encryption-key`, `admin-token` and `server.json`. */
export class DataFolder {
  constructor(readonly path: string) {}

  get tablePath(): string {
    return this.pathOf("table");
  }

  pathOf(name: string): string {
    return join(this.path, name);
  }

  /** Makes it if need be. The table would otherwise report a folder that it cannot write as "closed". */
  open(): void {
    try {
      mkdirSync(this.path, { recursive: true, mode: 0o700 });
      mkdirSync(this.tablePath, { recursive: true });
      const tableFiles = readdirSync(this.tablePath).map((name) => join(this.tablePath, name));
      for (const path of [this.path, this.tablePath, ...tableFiles]) checkWritable(path);
    } catch (error) {
      throw new Error(
        `The data folder ${this.path} cannot be written (${(error as Error).message}). ` +
          "Make it writable, or choose another with --data.",
      );
    }
  }

  read(name: string): string | undefined {
    const file = this.pathOf(name);
    return existsSync(file) ? readFileSync(file, "utf8").trim() : undefined;
  }

  /** By rename, so that a kill never leaves half a key. */
  private write(name: string, text: string): void {
    mkdirSync(this.path, { recursive: true, mode: 0o700 });
    const file = this.pathOf(name);
    writeFileSync(`${file}.new`, `${text}\n`, { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
  }

  /** Generated on first use. */
  secret(name: "encryption-key" | "admin-token"): string {
    const kept = this.read(name);
    if (kept) return kept;
    const made = randomBytes(24).toString("hex");
    this.write(name, made);
    // The folder may well be inside a repository that has never heard of it.
    if (this.path.endsWith(DEFAULT_DATA_FOLDER)) this.write(".gitignore", "*");
    return made;
  }

  readServer(): ServerInfo | undefined {
    const text = this.read("server.json");
    return text ? JSON.parse(text) : undefined;
  }

  writeServer(info: ServerInfo): void {
    this.write("server.json", JSON.stringify(info));
  }
}
