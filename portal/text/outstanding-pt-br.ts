import type { OUTSTANDING_EN } from "./outstanding-en.ts";

export const OUTSTANDING_PT_BR: typeof OUTSTANDING_EN = {
  checking: "Procurando eventos pendentes…",
  none: "Tudo foi entregue",
  butCancelled: "Isso não inclui os eventos que nós cancelamos.",
  unknown: "No momento não sabemos dizer se falta algo.",
  some: ([count, one]) => `${count} ${one ? "evento está pendente" : "eventos estão pendentes"}`,
  failed: ([count, one]) =>
    `${count} ${one ? "falhou e só será tentado" : "falharam e só serão tentados"} de novo se você pedir.`,
  recovering: ([count, one]) => `${count} ${one ? "falhou e está" : "falharam e estão"} em recuperação.`,
  waiting: ([count, one]) => `${count} ${one ? "está" : "estão"} aguardando.`,
  outlook: {
    free: "O que aguarda sai sozinho.",
    polled: "O que aguarda em um endpoint de consulta fica lá até seu programa consultar e confirmar.",
    down: "Um endpoint está fora do ar ou não verificado. O que aguarda por ele sai sozinho quando ele funcionar.",
    disabled: "Um endpoint está desativado. O que aguarda por ele só sai quando ele for ativado.",
    paused: "Nada sai até nossa pausa terminar.",
  },
  replaysWait: {
    down: "O que você enviar a um endpoint fora do ar aguarda até ele funcionar.",
    disabled: "O que você enviar a um endpoint desativado aguarda até ele ser ativado.",
    paused: "O que você enviar agora aguarda até nossa pausa terminar.",
  },
  passOn: "Este link não envia nada, então avise alguém cujo link possa.",
  send: ([count, one]) => `Enviar ${count} ${one ? "evento" : "eventos"} com falha`,
  which: "Ver quais",
  filter: "Pendente",
  list: "Eventos pendentes",
  emptyList: "Nada está pendente",
  emptyListHelp: "Um evento fica nesta lista até ser entregue ou cancelado.",
  paused: "Pausamos suas entregas",
  pausedHelp:
    "Nada se perde: os eventos ficam retidos e saem sozinhos depois. Só nós podemos encerrar a pausa.",
  pausedUntil: "Ela termina em",
};
