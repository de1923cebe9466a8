/** AWS's list prices in dollars, for us-east-1, at the first paid tier and with no free tier. */
export const PRICES = {
  writeUnit: 0.625e-6,
  readUnit: 0.125e-6,
  tableGbMonth: 0.25,
  backupGbMonth: 0.2,
  lambdaRequest: 0.2e-6,
  /** On arm64. */
  lambdaGbSecond: 0.0000133334,
  /** An HTTP API, for each 512 KB. */
  gatewayRequest: 1e-6,
  /** For each 64 KB. */
  sqsRequest: 0.4e-6,
  /** On top, for a request with a message that has a group. */
  fairQueueRequest: 0.1e-6,
  schedule: 1e-6,
  secretRequest: 0.05e-4,
  secretMonth: 0.4,
  logGb: 0.5,
  logGbMonth: 0.03,
  transferOutGb: 0.09,
  /** S3 Standard. */
  s3Put: 5e-6,
  s3GbMonth: 0.023,
  dashboardMonth: 3,
  alarmMetricMonth: 0.1,
  customMetricMonth: 0.3,
};
