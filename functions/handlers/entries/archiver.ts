import { ARCHIVE_VARIABLE } from "../../archive/settings.ts";
import { archiverHandler } from "../archiver.ts";
import { createRuntime } from "../runtime.ts";

export const handler = archiverHandler(
  createRuntime({ env: process.env }),
  JSON.parse(process.env[ARCHIVE_VARIABLE] ?? ""),
);
