export interface FieldError {
  field: string;
  message: string;
}

export interface ErrorBody {
  code: string;
  title: string;
  description: string;
  translation: string;
  errors?: FieldError[];
}

const TITLES: Record<number, string> = {
  400: "Bad Request",
  401: "Unauthorized",
  403: "Forbidden",
  404: "Not Found",
  405: "Method Not Allowed",
  409: "Conflict",
  412: "Precondition Failed",
  413: "Content Too Large",
  500: "Internal Server Error",
  503: "Service Unavailable",
};

/** Status, code number, description, pt-BR. `{detail}` is filled in. Numbers below 100 are QI Tech's. */
export const ERRORS = {
  webhookNotFound: [404, 1, "Webhook not found.", "Webhook não encontrado."],
  otherTenant: [400, 5, "You do not have access to this tenant.", "Você não tem acesso a este tenant."],
  webhookFinal: [
    409,
    7,
    "Webhook is {detail} and cannot be sent again.",
    "O webhook está {detail} e não pode ser reenviado.",
  ],
  webhookBusy: [
    409,
    8,
    "Webhook is already being sent by another process.",
    "O webhook já está sendo enviado por outro processo.",
  ],
  invalid: [
    400,
    100,
    "The request is not valid: {detail}.",
    "A requisição é inválida. Veja os campos em errors.",
  ],
  unauthenticated: [
    401,
    101,
    "The bearer token is missing, wrong, expired or revoked.",
    "O token está ausente, incorreto, expirado ou revogado.",
  ],
  forbidden: [403, 102, "This token may not do that.", "Este token não tem permissão para isso."],
  routeNotFound: [404, 103, "There is no such route.", "Esta rota não existe."],
  methodNotAllowed: [405, 104, "This route takes {detail}.", "Esta rota aceita {detail}."],
  tooLarge: [413, 105, "Too large: {detail}.", "O conteúdo excede o limite. Veja os campos em errors."],
  tenantNotFound: [
    404,
    106,
    "Tenant not found. Letter case matters in tenant_key.",
    "Tenant não encontrado. O tenant_key diferencia maiúsculas de minúsculas.",
  ],
  subscriptionNotFound: [404, 107, "Subscription not found.", "Assinatura não encontrada."],
  eventNotFound: [404, 108, "Event not found.", "Evento não encontrado."],
  tokenNotFound: [404, 109, "Token not found.", "Token não encontrado."],
  jobNotFound: [404, 110, "Job not found.", "Tarefa não encontrada."],
  eventConflict: [
    409,
    111,
    "This event_id was published with another event_type or event_data.",
    "Este event_id foi publicado com outro event_type ou event_data.",
  ],
  keyReused: [
    409,
    112,
    "This Idempotency-Key was used for a different request.",
    "Esta Idempotency-Key foi usada em outra requisição.",
  ],
  subscriptionDisabled: [409, 113, "The subscription is DISABLED.", "A assinatura está DISABLED."],
  subscriptionLimit: [
    409,
    114,
    "A tenant can have at most {detail} subscriptions.",
    "Um tenant pode ter no máximo {detail} assinaturas.",
  ],
  webhookOpen: [
    409,
    115,
    "Webhook is {detail}. Only a sent or failed one can be replayed; use resend.",
    "O webhook está {detail}. Só é possível repetir um webhook sent ou failed; use resend.",
  ],
  paused: [
    409,
    116,
    "Delivery is paused for this deployment.",
    "As entregas estão pausadas nesta instalação.",
  ],
  internal: [500, 117, "Something went wrong on our side.", "Ocorreu um erro do nosso lado."],
  unavailable: [
    503,
    118,
    "Storage is unavailable. Repeat the request; if it is a publish, with the same event_id.",
    "O armazenamento está indisponível. Repita a requisição; se for uma publicação, com o mesmo event_id.",
  ],
  stillCounting: [
    503,
    119,
    "The history is still being counted. Try again shortly.",
    "O histórico ainda está sendo contado. Tente novamente em instantes.",
  ],
  staleVersion: [
    412,
    120,
    "The settings have changed since the version in If-Match. Read them again.",
    "As configurações mudaram desde a versão em If-Match. Leia-as novamente.",
  ],
  formatNotFound: [404, 121, "Format not found.", "Formato não encontrado."],
  formatInUse: [409, 122, "The format is in use: {detail}.", "O formato está em uso."],
  certificateNotFound: [404, 123, "Client certificate not found.", "Certificado de cliente não encontrado."],
  certificateInUse: [
    409,
    124,
    "The client certificate is in use: {detail}.",
    "O certificado de cliente está em uso.",
  ],
  externalIdTaken: [
    409,
    125,
    "Another subscription has this external_id.",
    "Outra assinatura tem este external_id.",
  ],
  pingsOff: [
    409,
    126,
    "This subscription's format has pings turned off.",
    "O formato desta assinatura não envia pings.",
  ],
  tenantPaused: [
    409,
    127,
    "Delivery is paused for this tenant.",
    "As entregas estão pausadas para este tenant.",
  ],
  payloadGone: [
    409,
    128,
    "The event's data has been erased or has expired, so it cannot be sent again.",
    "Os dados do evento foram apagados ou expiraram, e ele não pode ser reenviado.",
  ],
  webhookBehind: [
    409,
    129,
    "An earlier event with the same ordering_key has not been delivered yet.",
    "Um evento anterior com o mesmo ordering_key ainda não foi entregue.",
  ],
  eventTypeNotFound: [404, 130, "Event type not found.", "Tipo de evento não encontrado."],
  examplesNotAccepted: [
    409,
    131,
    "This subscription does not accept examples. Set accepts_examples first.",
    "Esta assinatura não aceita exemplos. Defina accepts_examples primeiro.",
  ],
  wrongType: [
    409,
    132,
    "This is not for a subscription of type {detail}.",
    "Isto não se aplica a uma assinatura do tipo {detail}.",
  ],
} as const satisfies Record<string, [number, number, string, string]>;

export function errorCode(number: number): string {
  return `OWB${String(number).padStart(7, "0")}`;
}

export class ApiError extends Error {
  readonly status: number;
  readonly body: ErrorBody;

  constructor(kind: keyof typeof ERRORS, detail = "", errors?: FieldError[]) {
    const [status, number, english, portuguese] = ERRORS[kind];
    const description = english.replace("{detail}", () => detail);
    super(description);
    this.status = status;
    const translation = portuguese.replace("{detail}", () => detail);
    this.body = {
      code: errorCode(number),
      title: TITLES[status] ?? "Error",
      description,
      translation,
      errors,
    };
  }
}

const MAX_FIELD_ERRORS = 20;

/** A list with many faults must not crowd out the other fields' one. */
function firstOfEachField(all: FieldError[]): FieldError[] {
  const firsts = new Map<string | undefined, FieldError>();
  for (const error of all) {
    const [name] = error.field.split(".", 1);
    if (!firsts.has(name)) firsts.set(name, error);
  }
  return [...new Set([...firsts.values(), ...all])];
}

export function refusal(kind: "invalid" | "tooLarge", all: FieldError[]): ApiError {
  const errors = (all.length > MAX_FIELD_ERRORS ? firstOfEachField(all) : all)
    .slice(0, MAX_FIELD_ERRORS)
    .map(({ field, message }) => ({ field: field.slice(0, 200), message }));
  return new ApiError(kind, errors.map(({ field, message }) => `${field} ${message}`).join("; "), errors);
}

export function invalid(field: string, message: string): ApiError {
  return refusal("invalid", [{ field, message }]);
}
