import { accessSync, constants, mkdirSync } from "node:fs";
import { unescape as percentDecode } from "node:querystring";
import { refusePayloadRetention, refuseProxyUrl } from "../functions/config/checks.ts";
import type { DeploymentOptions } from "./deployment.ts";

export interface SettingFlags {
  sweepEvery: number;
  publicOnly?: boolean;
  retentionDays: number;
  payloadRetentionDays?: number;
  egressProxy?: string;
  dynamodbEndpoint?: string;
  archive?: string;
  archivePayloads?: boolean;
}

export type Settings = Pick<DeploymentOptions, "settings" | "egressProxy" | "archive">;

/** Takes the login out of the URL, so that the handlers read it from a secret, as deployed ones do. */
export function splitProxyUrl(text: string): DeploymentOptions["egressProxy"] {
  const complaint = refuseProxyUrl(text);
  if (complaint) throw new Error(`--egress-proxy ${complaint}. Percent-encode any / ? or # in its password.`);
  const { origin, username, password } = new URL(text);
  return { url: origin, login: username || password ? percentDecode(`${username}:${password}`) : undefined };
}

function archiveFrom({
  archive: folder,
  archivePayloads = false,
  dynamodbEndpoint,
}: SettingFlags): Settings["archive"] {
  if (folder === undefined) {
    if (archivePayloads) throw new Error("--archive-payloads needs --archive.");
    return undefined;
  }
  if (dynamodbEndpoint)
    throw new Error("--archive reads the embedded table's stream, so it cannot go with --dynamodb-endpoint.");
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
  } catch (error) {
    throw new Error(`The archive folder ${folder} cannot be written (${(error as Error).message}).`);
  }
  return { folder, payloads: archivePayloads };
}

/** What the flags of `reknock dev` ask for, checked as the construct checks its props. */
export function settingsFrom(flags: SettingFlags): Settings {
  const { retentionDays, payloadRetentionDays, egressProxy } = flags;
  const complaint = refusePayloadRetention(payloadRetentionDays, retentionDays);
  if (complaint) throw new Error(`--payload-retention-days ${complaint}. See --retention-days.`);
  return {
    settings: {
      publicOnly: flags.publicOnly === true,
      maxPingGapSeconds: flags.sweepEvery,
      retentionDays,
      payloadRetentionDays,
    },
    egressProxy: egressProxy === undefined ? undefined : splitProxyUrl(egressProxy),
    archive: archiveFrom(flags),
  };
}
