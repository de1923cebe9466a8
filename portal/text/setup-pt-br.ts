import type { SETUP_EN } from "./setup-en.ts";

export const SETUP_PT_BR: typeof SETUP_EN = {
  types: {
    http: "Enviamos cada evento ao seu servidor.",
    poll: "Seu programa nos pede os eventos. Não precisa de endereço público.",
    sqs: "Colocamos cada evento em uma fila da sua conta AWS.",
    eventbridge: "Colocamos cada evento em um barramento da sua conta AWS.",
  },
  targetHelp: {
    sqs: "Uma fila padrão ou FIFO. Só uma fila FIFO mantém a ordem dos eventos para quem a lê.",
    eventbridge:
      "Os eventos têm source reknock e o tipo em detail-type. Um barramento não mantém a ordem deles.",
  },
  roleHelp: "Crie uma role do IAM com as duas políticas acima e cole o ARN dela aqui.",
  roleChanged: "As políticas dela estão na aba Uso. Um novo destino exige uma nova política de permissões.",
  policies: "Políticas da sua role do IAM",
  externalId: "ID externo",
  trustPolicy: "Política de confiança",
  trustHelp:
    "Permite que assumamos a role, e só em seu nome. Recusamos uma role que não exija este ID externo.",
  permissionPolicy: "Política de permissões",
  permissionHelp: {
    sqs: "Permite à role enviar para a sua fila e usar a chave KMS dela, se houver.",
    eventbridge:
      "Permite à role encontrar o seu barramento, enviar para ele e usar a chave KMS dele, se houver.",
  },
  fillInTarget: "Ela tem um valor de exemplo até o ARN do destino ser preenchido.",
  awsOff: "No momento não entregamos em contas AWS.",
  polling: "Consulte e confirme",
  pollingHelp:
    "Os eventos esperam aqui por até 7 dias. Coloque um token de API da sua conta em REKNOCK_TOKEN; peça-nos um se não tiver. Vários programas podem dividir este endpoint.",
  useLink: "Usar o token deste link, só para experimentar",
  poll: "1. Peça os eventos",
  pollHelp:
    "Vêm os mais antigos, cada um com webhook_key, headers e body. Nenhuma outra consulta os recebe durante lease_seconds.",
  ack: "2. Confirme-os",
  ackHelp:
    "Depois de guardar um evento, ponha o webhook_key dele no lugar de WEBHOOK_KEY. O que não for confirmado a tempo vem de novo.",
  listenHelp:
    "Encaminha seus eventos reais, assinados, a um servidor no seu computador. Adiciona um endpoint que também aceita exemplos e que some quando o comando para. Seus outros endpoints não são afetados.",
  listenNeeds:
    "Execute no bash ou zsh, em um projeto que tenha o pacote reknock. Peça-nos o pacote se você não o tiver.",
  forwardTo: "Encaminhar para",
  badForward: "Informe a URL do seu servidor, como http://localhost:3000/hooks.",
  holdsToken: "O comando contém o token deste link",
  keepPrivate:
    "Quem o tiver pode fazer tudo o que você faz aqui, então não o compartilhe nem o ponha em um commit.",
  endsWithLink: "Ele para de funcionar quando o link for revogado ou expirar",
  signed: {
    poll: "Cada webhook consultado traz estes cabeçalhos no campo headers, e o texto assinado em body.",
    sqs: "O texto assinado é o corpo da mensagem. Os cabeçalhos webhook- são atributos da mensagem, e os próprios do formato ficam no atributo reknock-headers, em JSON. Se content-transfer-encoding for base64, decodifique o corpo antes.",
    eventbridge:
      "Os cabeçalhos ficam em detail.headers, e o texto assinado, em detail.body. Não verifique detail.json, que serve às suas regras.",
  },
};
