import { Unavailable } from "../aws/fault.ts";
import { ApiError } from "../requests/errors.ts";
import type { ApiContext } from "./context.ts";

/** What the caller is told. A fault of ours is logged here, and its details go no further. */
export function asApiError(call: ApiContext, during: string, error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  call.telemetry.fault(during, error);
  return new ApiError(error instanceof Unavailable ? "unavailable" : "internal");
}
