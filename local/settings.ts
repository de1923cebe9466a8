import { unescape as percentDecode } from "node:querystring";
import { refusePayloadRetention, refuseProxyUrl } from "../functions/config/checks.ts";
import type { DeploymentOptions } from "./deployment.ts";

export interface SettingFlags {
  sweepEvery: number;
  publicOnly?: boolean;
  retentionDays: number;
  payloadRetentionDays?: number;
  egressProxy?: string;
}

/** Takes the login out of the URL, so that the handlers read it from a secret, as deployed ones do. */
export function splitProxyUrl(text: string): DeploymentOptions["egressProxy"] {
  const complaint = refuseProxyUrl(text);
  if (complaint) throw new Error(`--egress-proxy ${complaint}. Percent-encode any / ? or # in its password.`);
  const { origin, username, password } = new URL(text);
  return { url: origin, login: username || password ? percentDecode(`${username}:${password}`) : undefined };
}

/** What the flags of `reknock dev` ask for, checked as the construct checks its props. */
export function settingsFrom(flags: SettingFlags): Pick<DeploymentOptions, "settings" | "egressProxy"> {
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
  };
}
