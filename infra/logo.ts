import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FileSystem, Token } from "aws-cdk-lib";
import type { SettingsInput } from "../functions/config/config.ts";
import { bundleOf } from "./functions.ts";

const LOGO_FILE = "portal-logo.txt";

/**
 * Settings travel in the environment, whose 4 KB few logos fit. So the logo moves into a copy of the API's
 * code. One that CloudFormation fills in is not known yet, and stays.
 */
export function moveLogoToCode(settings: SettingsInput): { settings: SettingsInput; apiFolder: string } {
  const { logo, ...portal } = settings.portal ?? {};
  if (!logo || Token.isUnresolved(logo)) return { settings, apiFolder: bundleOf("api") };
  const apiFolder = FileSystem.mkdtemp("reknock-api-");
  process.once("exit", () => FileSystem.rmrf(apiFolder));
  cpSync(bundleOf("api"), apiFolder, { recursive: true });
  writeFileSync(join(apiFolder, LOGO_FILE), logo);
  return { settings: { ...settings, portal: { ...portal, logoFile: LOGO_FILE } }, apiFolder };
}
