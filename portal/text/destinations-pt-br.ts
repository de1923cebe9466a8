import type { DESTINATIONS_EN, REWORDING_EN } from "./destinations-en.ts";

export const DESTINATIONS_PT_BR: typeof DESTINATIONS_EN = {
  types: {
    http: "Requisição HTTP",
    poll: "Consulta (polling)",
    sqs: "Fila SQS",
    eventbridge: "Barramento EventBridge",
  },
  polled: "Sem URL: seu programa consulta os eventos",
  setup: "Uso",
  seeSetup: "Ver as políticas",
  listen: "Receber no localhost",
  inOrder: "Os eventos com a mesma chave de ordenação saem um por vez, em ordem.",
  idle: (duration) => `Temporário: é excluído se ficar ${duration} sem ser consultado.`,
};

export const REWORDING_PT_BR: typeof REWORDING_EN = {
  poll: {
    signing: { passUrl: "Passe um texto vazio como URL." },
    failures: {
      answered: () => "Confirmado",
      codes: {
        timeout: [
          "Não confirmado a tempo",
          "Seu programa o recebeu e não o confirmou no prazo. Confirme assim que o guardar, ou peça um lease_seconds maior.",
        ],
      },
    },
    flow: {
      waits: { queued: ["Aguardando consulta", "Ele espera a consulta do seu programa por até 7 dias."] },
    },
    endpoint: {
      testQueued: "O evento de teste aguarda uma consulta",
      answeredIn: () => "Seu programa o confirmou.",
    },
    form: { advanced: "Filtro", formatHelp: "O corpo e os cabeçalhos que seu programa espera." },
    webhook: {
      delivered: "Seu programa confirmou este webhook.",
      reasons: { held_too_long: "Não foi confirmado em 7 dias." },
      risks: {
        delivered: "Ele já foi confirmado. Seu programa receberá de novo o mesmo corpo e o mesmo webhook-id.",
        underWay: "Já há uma repetição dele à espera. Com outra, seu programa pode recebê-lo duas vezes.",
      },
    },
  },
  aws: {
    signing: { passUrl: "Passe o ARN do destino como URL." },
    failures: { answered: () => "Aceito pela AWS" },
    flow: {
      advice: {
        CATCHING_UP:
          "O destino voltou. O que esperava por ele está saindo agora, a começar pelos mais antigos.",
        PENDING: "Os eventos ficam retidos por até 7 dias, até um teste chegar ao destino.",
      },
      reasons: {
        capacity:
          "A AWS recusou requisições quando enviamos muitas ao mesmo tempo, então por ora enviamos menos.",
        slow: "A AWS costuma levar mais de 5 segundos para responder.",
      },
      automatic: "Quando o destino funcionar, o que está aguardando sai sozinho. Não é preciso reenviar.",
      onSchedule:
        "Quando o destino funcionar, os eventos retidos saem sozinhos e as retentativas seguem a agenda.",
      waits: {
        pending: ["Retido: não verificado", "Retido até um teste chegar ao destino. Depois sai sozinho."],
      },
      maybeSooner: "Se o destino parar de funcionar e voltar, também tentamos na hora.",
    },
    endpoint: { answeredIn: (_status, duration) => `A AWS o aceitou em ${duration}.` },
    form: {
      advanced: "Tentativas e filtro",
      catch_up: "Quando o destino voltar a funcionar, tentar logo o que falhou",
      max_concurrencyHelp: "Mesmo sem limite, reduzimos o ritmo se a AWS nos limitar.",
      formatHelp: "O corpo e os cabeçalhos que seu programa espera.",
      verify: "Reter os eventos até um novo destino ou role passar em um teste",
    },
    webhook: {
      delivered: "A AWS aceitou este webhook para a sua fila ou barramento.",
      testFirst: "Para conferir a role e o destino sem risco, envie antes um evento de teste.",
      risks: {
        delivered: "Ele já foi entregue. O destino receberá de novo o mesmo corpo e o mesmo webhook-id.",
        underWay: "Já há uma repetição dele em andamento. Com outra, o destino pode recebê-lo duas vezes.",
      },
    },
  },
};
