export type {
  AdoptedData,
  ApiThrottle,
  ArchiveOptions,
  Concurrency,
  CustomDomain,
  EgressProxy,
  PortalBranding,
  PrivateRange,
  ReknockProps,
  RetryPolicy,
} from "./props.ts";
export { Reknock } from "./reknock.ts";
