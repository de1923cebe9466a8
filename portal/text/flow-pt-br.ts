import type { FLOW_EN } from "./flow-en.ts";

export const FLOW_PT_BR: typeof FLOW_EN = {
  advice: {
    PACED: "Os webhooks saem em fila, dos mais antigos aos mais novos. A espera não gasta tentativas.",
    CATCHING_UP:
      "Seu servidor voltou. O que esperava por ele está saindo agora, a começar pelos mais antigos.",
    FAILING: "As últimas tentativas falharam.",
    DOWN: "Nada está sendo entregue, então os eventos ficam retidos por até 7 dias. A espera não gasta tentativas.",
    PENDING: "Os eventos ficam retidos por até 7 dias, até esta URL responder 2xx a um teste.",
    ERROR: "Os novos eventos ficam retidos por até 7 dias. A espera não gasta tentativas.",
    DISABLED:
      "Nada está sendo enviado. Os novos eventos ficam retidos por até 7 dias e saem quando ele for ativado.",
    REFUSED: "O endpoint continua ativo, e os eventos são enviados normalmente.",
  },
  reasons: {
    limit: "As requisições respeitam os limites das configurações deste endpoint.",
    capacity:
      "Seu servidor recusou ou perdeu requisições quando enviamos muitas ao mesmo tempo, então enviamos menos. Voltamos a acelerar conforme ele der conta.",
    slow: "Seu servidor costuma levar mais de 5 segundos para responder. Ele recebe os eventos mais cedo se responder primeiro e deixar o trabalho demorado para depois.",
    retry_after: "Seu servidor pediu uma pausa com Retry-After, então esperamos, por no máximo 5 minutos.",
  },
  waiting: (count) => `Aguardando envio: ${count}`,
  oldest: "o mais antigo criado em",
  retrying: (count) => `Aguardando retentativa: ${count}`,
  nextCheck: "Próxima verificação",
  automatic: "Quando seu servidor funcionar, o que está aguardando sai sozinho. Não é preciso reenviar.",
  onSchedule:
    "Quando seu servidor funcionar, os eventos retidos saem sozinhos e as retentativas seguem a agenda.",
  sooner: "Para verificar agora, envie um evento de teste.",
  recover: "Os webhooks com falha definitiva só são enviados de novo se você os recuperar.",
  waits: {
    queued: ["Na fila", "Uma tentativa está em andamento ou prestes a começar."],
    paced: [
      "Aguardando a vez",
      "Ele aguarda a vez, porque o ritmo de envio a este endpoint está controlado. Isso não gasta tentativas.",
    ],
    down: [
      "Retido: fora do ar",
      "Retido porque o endpoint está fora do ar. Sai sozinho quando ele voltar, sem gastar tentativas enquanto isso.",
    ],
    pending: [
      "Retido: não verificado",
      "Retido porque a URL do endpoint não passou em um teste. Sai sozinho quando ela passar.",
    ],
    disabled: [
      "Retido: desativado",
      "Retido porque o endpoint está desativado. Nada é tentado até ele ser ativado, e a retenção vira falha após 7 dias.",
    ],
    order: [
      "Aguardando a ordem",
      "Ele sai quando os eventos anteriores com a mesma chave de ordenação forem entregues ou falharem de vez.",
    ],
    leased: ["Em consulta", "Ele está com o seu programa. Se não for confirmado a tempo, vem de novo."],
    paused: ["Retido: pausa nossa", "As entregas estão pausadas do nosso lado. Ele sai sozinho depois."],
  },
  extraAttempt: "Uma tentativa extra, que não gasta retentativas.",
  maybeSooner: "Se seu servidor cair e voltar, também tentamos na hora.",
};
