// Made from the OpenAPI document by `npm run generate`. Do not edit.
// biome-ignore-all format: generated

export const OPERATIONS = {
  /** Publish an event */
  publish: {"method":"POST","path":"/v1/events","query":[],"hasBody":true,"takesIdempotencyKey":false},
  /** Find events by reference or id, or those that matched no subscription, newest first */
  findEvents: {"method":"GET","path":"/v1/events","query":["tenant_key","reference","event_id","unmatched","page_size","cursor"],"hasBody":false,"takesIdempotencyKey":false},
  /** Publish up to 100 events */
  publishBatch: {"method":"POST","path":"/v1/events/batch","query":[],"hasBody":true,"takesIdempotencyKey":false},
  /** Get an event and its webhooks */
  getEvent: {"method":"GET","path":"/v1/events/{event_id}","query":["event_id","tenant_key"],"hasBody":false,"takesIdempotencyKey":false},
  /** List webhooks, newest first */
  listWebhooks: {"method":"GET","path":"/v1/webhooks","query":["tenant_key","subscription_key","created_after","created_before","status","outstanding","event_type","page","page_size","cursor","include_data","include_totals"],"hasBody":false,"takesIdempotencyKey":false},
  /** Count webhooks by status and hour, and the events that are outstanding */
  getStats: {"method":"GET","path":"/v1/stats","query":["tenant_key","subscription_key","created_after","created_before"],"hasBody":false,"takesIdempotencyKey":false},
  /** Lease a poll subscription's oldest webhooks, signed */
  poll: {"method":"POST","path":"/v1/webhook-subscriptions/{subscription_key}/poll","query":["tenant_key"],"hasBody":true,"takesIdempotencyKey":false},
  /** Acknowledge polled webhooks, which makes them sent */
  acknowledge: {"method":"POST","path":"/v1/webhook-subscriptions/{subscription_key}/ack","query":["tenant_key"],"hasBody":true,"takesIdempotencyKey":false},
  /** Give back polled webhooks that were not tried, for the next poll */
  release: {"method":"POST","path":"/v1/webhook-subscriptions/{subscription_key}/release","query":["tenant_key"],"hasBody":true,"takesIdempotencyKey":false},
  /** Get a webhook */
  getWebhook: {"method":"GET","path":"/v1/webhooks/{webhook_key}","query":["tenant_key"],"hasBody":false,"takesIdempotencyKey":false},
  /** List a webhook's attempts, oldest first */
  listAttempts: {"method":"GET","path":"/v1/webhooks/{webhook_key}/attempts","query":["tenant_key"],"hasBody":false,"takesIdempotencyKey":false},
  /** Get the request that a webhook would be if it were sent now, signed */
  getWebhookRequest: {"method":"GET","path":"/v1/webhooks/{webhook_key}/request","query":["tenant_key"],"hasBody":false,"takesIdempotencyKey":false},
  /** Make an open webhook's next attempt now */
  resendWebhook: {"method":"PUT","path":"/v1/webhooks/{webhook_key}/resend","query":["tenant_key"],"hasBody":false,"takesIdempotencyKey":false},
  /** Send a sent or failed webhook again, as a new one */
  replayWebhook: {"method":"POST","path":"/v1/webhooks/{webhook_key}/replay","query":["tenant_key"],"hasBody":true,"takesIdempotencyKey":true},
  /** Send an event again to the subscriptions that match it now */
  replayEvent: {"method":"POST","path":"/v1/events/{event_id}/replay","query":["event_id","tenant_key"],"hasBody":true,"takesIdempotencyKey":true},
  /** Replay, in the background, the events that failed and have not got through since */
  recoverSubscription: {"method":"POST","path":"/v1/webhook-subscriptions/{subscription_key}/recover","query":["tenant_key"],"hasBody":true,"takesIdempotencyKey":false},
  /** Cancel the matching webhooks that are open or outstanding */
  cancel: {"method":"POST","path":"/v1/cancellations","query":[],"hasBody":true,"takesIdempotencyKey":false},
  /** Erase an event's data, references and response excerpts, and cancel its webhooks */
  eraseEvent: {"method":"DELETE","path":"/v1/events/{event_id}/data","query":["event_id","tenant_key"],"hasBody":false,"takesIdempotencyKey":false},
  /** Hold all of a tenant's webhooks */
  pauseTenant: {"method":"PUT","path":"/v1/tenants/{tenant_key}/pause","query":["tenant_key"],"hasBody":true,"takesIdempotencyKey":false},
  /** End a tenant's pause */
  resumeTenant: {"method":"DELETE","path":"/v1/tenants/{tenant_key}/pause","query":["tenant_key"],"hasBody":false,"takesIdempotencyKey":false},
  /** List the last week's recover jobs, newest first */
  listJobs: {"method":"GET","path":"/v1/jobs","query":["tenant_key","subscription_key"],"hasBody":false,"takesIdempotencyKey":false},
  /** Get the progress of a recover or a cancellation */
  getJob: {"method":"GET","path":"/v1/jobs/{job_key}","query":["tenant_key"],"hasBody":false,"takesIdempotencyKey":false},
  /** Create a subscription and ping it, or update the one that has its external_id */
  createSubscription: {"method":"POST","path":"/v1/webhook-subscriptions","query":["tenant_key","dry_run"],"hasBody":true,"takesIdempotencyKey":true},
  /** List a tenant's subscriptions, or every tenant's that are failing or have one status */
  listSubscriptions: {"method":"GET","path":"/v1/webhook-subscriptions","query":["tenant_key","status","external_id","failing","page_size","cursor"],"hasBody":false,"takesIdempotencyKey":false},
  /** Change a subscription */
  updateSubscription: {"method":"PATCH","path":"/v1/webhook-subscriptions/{subscription_key}","query":["tenant_key","dry_run"],"hasBody":true,"takesIdempotencyKey":false},
  /** Get a subscription */
  getSubscription: {"method":"GET","path":"/v1/webhook-subscriptions/{subscription_key}","query":["tenant_key"],"hasBody":false,"takesIdempotencyKey":false},
  /** Delete a subscription and end its open webhooks */
  deleteSubscription: {"method":"DELETE","path":"/v1/webhook-subscriptions/{subscription_key}","query":["tenant_key"],"hasBody":false,"takesIdempotencyKey":false},
  /** List the types of subscription on offer, with the policies that a tenant's AWS role needs */
  getDestinations: {"method":"GET","path":"/v1/destinations","query":["tenant_key","target_arn"],"hasBody":false,"takesIdempotencyKey":false},
  /** Send a ping now, or a type's example */
  testSubscription: {"method":"POST","path":"/v1/webhook-subscriptions/{subscription_key}/test","query":["tenant_key"],"hasBody":true,"takesIdempotencyKey":false},
  /** Reveal a subscription's signing secret */
  getSecret: {"method":"GET","path":"/v1/webhook-subscriptions/{subscription_key}/secret","query":["tenant_key"],"hasBody":false,"takesIdempotencyKey":false},
  /** Replace a subscription's signing secret */
  rotateSecret: {"method":"POST","path":"/v1/webhook-subscriptions/{subscription_key}/secret/rotate","query":["tenant_key"],"hasBody":true,"takesIdempotencyKey":true},
  /** Create or replace a format: a body, headers and a signature */
  putFormat: {"method":"PUT","path":"/v1/formats/{format_key}","query":[],"hasBody":true,"takesIdempotencyKey":false},
  /** Get a format */
  getFormat: {"method":"GET","path":"/v1/formats/{format_key}","query":["tenant_key"],"hasBody":false,"takesIdempotencyKey":false},
  /** Delete a format that no subscription has */
  deleteFormat: {"method":"DELETE","path":"/v1/formats/{format_key}","query":[],"hasBody":false,"takesIdempotencyKey":false},
  /** List the formats, the built-in ones first */
  listFormats: {"method":"GET","path":"/v1/formats","query":["tenant_key"],"hasBody":false,"takesIdempotencyKey":false},
  /** Show the exact request that a format makes of an event and a secret */
  previewFormat: {"method":"POST","path":"/v1/format-previews","query":[],"hasBody":true,"takesIdempotencyKey":false},
  /** Add a type to the catalogue, or replace it */
  putEventType: {"method":"PUT","path":"/v1/event-types/{event_type}","query":["event_type","dry_run"],"hasBody":true,"takesIdempotencyKey":false},
  /** Get a type, with its schema and example */
  getEventType: {"method":"GET","path":"/v1/event-types/{event_type}","query":["event_type","tenant_key"],"hasBody":false,"takesIdempotencyKey":false},
  /** Take a type out of the catalogue; its events are still delivered */
  deleteEventType: {"method":"DELETE","path":"/v1/event-types/{event_type}","query":["event_type"],"hasBody":false,"takesIdempotencyKey":false},
  /** List the catalogue by name, without schemas and examples */
  listEventTypes: {"method":"GET","path":"/v1/event-types","query":["tenant_key","page_size","cursor","search"],"hasBody":false,"takesIdempotencyKey":false},
  /** Download the catalogue as the webhooks of an OpenAPI 3.1 document */
  getEventTypesOpenApi: {"method":"GET","path":"/v1/event-types.openapi.json","query":["tenant_key","format","event_types"],"hasBody":false,"takesIdempotencyKey":false},
  /** Get the catalogue's settings */
  getCatalogue: {"method":"GET","path":"/v1/catalogue","query":["tenant_key"],"hasBody":false,"takesIdempotencyKey":false},
  /** Say whether the catalogue has every type that is published */
  putCatalogue: {"method":"PUT","path":"/v1/catalogue","query":[],"hasBody":true,"takesIdempotencyKey":false},
  /** Try event types and a filter on a type's example */
  previewFilter: {"method":"POST","path":"/v1/filter-previews","query":["tenant_key"],"hasBody":true,"takesIdempotencyKey":false},
  /** Save one of the platform's client certificates, or renew it for every endpoint that uses it */
  putClientCertificate: {"method":"PUT","path":"/v1/client-certificates/{certificate_key}","query":[],"hasBody":true,"takesIdempotencyKey":false},
  /** Get a client certificate, without its key */
  getClientCertificate: {"method":"GET","path":"/v1/client-certificates/{certificate_key}","query":[],"hasBody":false,"takesIdempotencyKey":false},
  /** Delete a client certificate that no subscription uses */
  deleteClientCertificate: {"method":"DELETE","path":"/v1/client-certificates/{certificate_key}","query":[],"hasBody":false,"takesIdempotencyKey":false},
  /** List the platform's client certificates */
  listClientCertificates: {"method":"GET","path":"/v1/client-certificates","query":[],"hasBody":false,"takesIdempotencyKey":false},
  /** List tenants */
  listTenants: {"method":"GET","path":"/v1/tenants","query":["prefix","page_size","cursor"],"hasBody":false,"takesIdempotencyKey":false},
  /** Create or rename a tenant */
  putTenant: {"method":"PUT","path":"/v1/tenants/{tenant_key}","query":["tenant_key"],"hasBody":true,"takesIdempotencyKey":false},
  /** Get a tenant */
  getTenant: {"method":"GET","path":"/v1/tenants/{tenant_key}","query":["tenant_key"],"hasBody":false,"takesIdempotencyKey":false},
  /** Delete a tenant and erase its data */
  deleteTenant: {"method":"DELETE","path":"/v1/tenants/{tenant_key}","query":["tenant_key"],"hasBody":false,"takesIdempotencyKey":false},
  /** Create a tenant token */
  createTenantToken: {"method":"POST","path":"/v1/tenants/{tenant_key}/tokens","query":["tenant_key"],"hasBody":false,"takesIdempotencyKey":false},
  /** List tenant tokens */
  listTenantTokens: {"method":"GET","path":"/v1/tenants/{tenant_key}/tokens","query":["tenant_key"],"hasBody":false,"takesIdempotencyKey":false},
  /** Revoke a tenant token */
  deleteTenantToken: {"method":"DELETE","path":"/v1/tenants/{tenant_key}/tokens/{token_id}","query":["tenant_key"],"hasBody":false,"takesIdempotencyKey":false},
  /** Create a publish token */
  createPublishToken: {"method":"POST","path":"/v1/publish-tokens","query":[],"hasBody":false,"takesIdempotencyKey":false},
  /** List publish tokens */
  listPublishTokens: {"method":"GET","path":"/v1/publish-tokens","query":[],"hasBody":false,"takesIdempotencyKey":false},
  /** Revoke a publish token */
  deletePublishToken: {"method":"DELETE","path":"/v1/publish-tokens/{token_id}","query":[],"hasBody":false,"takesIdempotencyKey":false},
  /** Create a support token */
  createSupportToken: {"method":"POST","path":"/v1/support-tokens","query":[],"hasBody":false,"takesIdempotencyKey":false},
  /** List support tokens */
  listSupportTokens: {"method":"GET","path":"/v1/support-tokens","query":[],"hasBody":false,"takesIdempotencyKey":false},
  /** Revoke a support token */
  deleteSupportToken: {"method":"DELETE","path":"/v1/support-tokens/{token_id}","query":[],"hasBody":false,"takesIdempotencyKey":false},
  /** Create an expiring link to the portal */
  createPortalLink: {"method":"POST","path":"/v1/tenants/{tenant_key}/portal-links","query":["tenant_key"],"hasBody":true,"takesIdempotencyKey":false},
  /** Revoke all of a tenant's portal links */
  revokePortalLinks: {"method":"DELETE","path":"/v1/tenants/{tenant_key}/portal-links","query":["tenant_key"],"hasBody":false,"takesIdempotencyKey":false},
  /** Create an expiring link to the console */
  createConsoleLink: {"method":"POST","path":"/v1/console-links","query":[],"hasBody":true,"takesIdempotencyKey":false},
  /** Revoke all console links, and the portal links that they opened */
  revokeConsoleLinks: {"method":"DELETE","path":"/v1/console-links","query":[],"hasBody":false,"takesIdempotencyKey":false},
  /** Check that the API answers */
  getHealth: {"method":"GET","path":"/health","query":[],"hasBody":false,"takesIdempotencyKey":false},
  /** Describe the token in use */
  getIdentity: {"method":"GET","path":"/v1/me","query":["tenant_key"],"hasBody":false,"takesIdempotencyKey":false},
};
