import * as z from "zod";
import { ALGORITHMS, ENCODINGS } from "../../model/format/format.ts";

const format = z.object({
  format_key: z.string(),
  built_in: z.boolean(),
  body: z.string(),
  headers: z.record(z.string(), z.string()),
  signature: z
    .object({
      algorithm: z.enum(ALGORITHMS),
      signs: z.string(),
      encoding: z.enum(ENCODINGS),
      join: z.string().optional(),
    })
    .nullable(),
  content_type: z.string(),
  pings: z.boolean(),
  default: z.boolean(),
});

export const FORMAT_ANSWERS = {
  Format: format,
  FormatList: z.object({ data: z.array(format) }),
  SignedRequest: z.object({
    url: z.string().describe("Where it is posted, without a user name or password."),
    headers: z.record(z.string(), z.string()).describe("All but Host, Content-Length and Connection."),
    body: z.string().describe("Sent as UTF-8."),
  }),
};
