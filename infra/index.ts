export type {
  AdoptedData,
  ApiThrottle,
  Concurrency,
  CustomDomain,
  EgressProxy,
  PortalBranding,
  PrivateRange,
  ReknockProps,
  RetryPolicy,
} from "./props.ts";
export { Reknock } from "./reknock.ts";
