import pLimit from "p-limit";
import { RawJson, type ReknockClient, ReknockError } from "../../client/index.ts";
import { stringifyMarked } from "../../functions/model/exact-json.ts";
import type { Source } from "./sources.ts";

export interface PushOptions {
  dryRun?: boolean;
  /** `name` is in lower case. */
  isEnforced(name: string): boolean;
  onResult(result: Pushed): void;
}

export interface Pushed {
  event_type: string;
  result: "created" | "updated" | "unchanged" | "failed";
  error?: string;
}

const REQUESTS_AT_ONCE = 4;

function raw(value: unknown): RawJson | undefined {
  return value === undefined ? undefined : new RawJson(stringifyMarked(value));
}

/** A type that is bad is a result. A fault that would meet every type, such as a wrong token, is thrown. */
export async function pushTypes(
  client: ReknockClient,
  sources: Source[],
  options: PushOptions,
): Promise<Pushed[]> {
  const seen = new Set<string>();

  async function push({ name: event_type, read }: Source): Promise<Pushed> {
    const key = event_type.toLowerCase();
    try {
      if (seen.has(key)) throw new Error("is given twice; letter case does not tell types apart");
      seen.add(key);
      const { schema, example, ...fields } = read();
      const { result } = await client.putEventType({
        ...fields,
        event_type,
        schema: raw(schema),
        example: raw(example),
        enforce: schema !== undefined && options.isEnforced(key),
        dry_run: options.dryRun,
      });
      return { event_type, result };
    } catch (error) {
      if (error instanceof ReknockError && error.status !== 400 && error.status !== 413) throw error;
      const fields = error instanceof ReknockError ? error.body?.errors : undefined;
      const reason = fields?.map(({ field, message }) => `${field} ${message}`).join("; ");
      return { event_type, result: "failed", error: reason ?? (error as Error).message };
    }
  }

  return pLimit(REQUESTS_AT_ONCE).map(sources, async (source) => {
    const pushed = await push(source);
    options.onResult(pushed);
    return pushed;
  });
}
