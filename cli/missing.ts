import { ReknockError } from "../client/index.ts";

/** For `.catch`: a 404 becomes undefined. */
export function unlessMissing(error: unknown): undefined {
  if (!(error instanceof ReknockError && error.status === 404)) throw error;
}
