import type * as z from "zod";
import { ACCESS_ANSWERS } from "./access.ts";
import { CATALOGUE_ANSWERS } from "./catalogue.ts";
import { error } from "./fields.ts";
import { FORMAT_ANSWERS } from "./formats.ts";
import { HISTORY_ANSWERS } from "./history.ts";
import { SUBSCRIPTION_ANSWERS } from "./subscriptions.ts";

// Only the OpenAPI document loads this folder. Routes use its types.

export const ANSWERS = {
  Error: error,
  ...ACCESS_ANSWERS,
  ...SUBSCRIPTION_ANSWERS,
  ...FORMAT_ANSWERS,
  ...CATALOGUE_ANSWERS,
  ...HISTORY_ANSWERS,
};

export type AnswerName = keyof typeof ANSWERS;
export type Answer<Name extends AnswerName> = z.infer<(typeof ANSWERS)[Name]>;
