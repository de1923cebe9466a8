import type { Failures } from "./failures-en.ts";

export const FAILURES_PT_BR: Failures = {
  answered: (status) => `Respondeu ${status}`,
  redirected: (status) => [
    `Respondeu ${status}; redirecionamentos não são seguidos`,
    "Use o endereço final como URL do endpoint. Veja se falta ou sobra uma barra no fim ou o prefixo www, ou se há uma página de login antes da rota.",
  ],
  detail: (message) => /\(([A-Z][A-Z\d_]+|HTTP \d+(, \w+)?)\)/.exec(message)?.[1],
  atTokenServer: (what) => `${what} (na URL do token)`,
  statusFixes: {
    4: "Seu servidor recusou a requisição, e só um 2xx conta como entrega. A resposta ou os logs dele devem dizer o motivo. Responda 2xx mesmo aos tipos de evento que você ignora.",
    5: "Seu servidor falhou ao tratar a requisição. Veja os logs dele no horário da tentativa.",
    401: "Seu servidor pediu credenciais ou rejeitou a assinatura. Confira se ele usa o segredo atual e verifica o corpo bruto, e confira os cabeçalhos personalizados.",
    403: "Seu servidor, ou um firewall à frente dele, negou o acesso. Confira o segredo de assinatura e libere esta rota da proteção contra CSRF e robôs.",
    404: "Seu servidor não tem essa rota. Confira o caminho da URL e se a rota está publicada.",
    405: "A rota existe, mas não aceita POST. Os webhooks são sempre enviados com POST.",
    410: "Seu servidor diz que esta URL deixou de existir, o que interrompe as entregas na hora. Restaure a rota ou troque a URL.",
    413: "O payload é maior do que seu servidor aceita. Aumente o limite da requisição para 300 KB ou mais.",
    415: "A rota precisa aceitar o tipo de conteúdo application/json.",
    429: "Seu servidor pediu menos requisições. Reduzimos o ritmo automaticamente. Para receber os eventos mais cedo, aumente o limite dele.",
    502: "Um proxy ou balanceador não conseguiu falar com sua aplicação. Confira se ela está no ar.",
    503: "Seu servidor está sobrecarregado ou em manutenção. Confira se ele está no ar.",
    504: "Um proxy desistiu de esperar pela sua aplicação. Responda 2xx primeiro e deixe o trabalho demorado para depois.",
  },
  codes: {
    timeout: [
      "Sem resposta a tempo",
      "Responda 2xx assim que gravar o evento e deixe o trabalho demorado para depois. Se a requisição nem chegou, um firewall pode estar descartando-a.",
    ],
    dns: [
      "O nome do host não foi resolvido",
      "Confira a grafia da URL e se o nome tem um registro no DNS público.",
    ],
    connection_refused: [
      "A conexão foi recusada",
      "Nada está escutando nesse host e porta. Confira se o servidor está no ar e a porta da URL.",
    ],
    connection_reset: [
      "A conexão foi fechada sem resposta",
      "Seu servidor pode ter caído ou reiniciado durante a requisição. Veja os logs dele e os do proxy.",
    ],
    unreachable: [
      "O host está inacessível",
      "Confira se o nome aponta para o endereço certo e se o firewall aceita conexões de entrada.",
    ],
    certificate_expired: [
      "O certificado expirou",
      "Renove o certificado TLS e recarregue o servidor para que ele use o novo.",
    ],
    certificate_untrusted: [
      "O certificado não é confiável",
      "Ele é autoassinado, vem de uma autoridade privada ou ainda não é válido. Use um de uma autoridade certificadora pública, ou adicione a sua como CA privada nas configurações deste endpoint. Se há uma CA privada lá, só confiamos nela.",
    ],
    certificate_incomplete: [
      "A cadeia do certificado está incompleta",
      "Envie também os certificados intermediários (em geral, fullchain.pem). Os navegadores buscam os que faltam, então o site pode parecer normal para você. Se ele é de uma autoridade privada, adicione-a como CA privada nas configurações deste endpoint.",
    ],
    certificate_name: [
      "O certificado é de outro host",
      "Use um certificado que cubra o host da URL, ou troque a URL por um nome que ele cubra.",
    ],
    tls: [
      "A negociação TLS falhou",
      "Confira se a porta serve HTTPS com TLS 1.2 ou mais recente. Se ela exige um certificado de cliente, adicione um nas configurações deste endpoint.",
    ],
    bad_response: [
      "A resposta não é HTTP válido",
      "Confira se a porta serve HTTP/1.1 e se os cabeçalhos da resposta estão bem formados e não são grandes demais.",
    ],
    blocked_address: [
      "O endereço não é permitido",
      "A URL leva a um endereço privado ou reservado. Use uma URL https cujo nome aponte apenas para endereços públicos.",
    ],
    client_certificate_required: [
      "Falta um certificado de cliente",
      "Seu servidor pediu um, e não temos nenhum para ele. Adicione um certificado e a chave nas configurações deste endpoint. Eles são descartados quando uma URL muda de host.",
    ],
    client_certificate_refused: [
      "Seu servidor recusou o certificado de cliente",
      "A requisição não chegou à sua aplicação. Confira se o servidor confia no emissor e se o certificado nas configurações deste endpoint tem a cadeia completa e não expirou nem foi revogado.",
    ],
    oauth2_client_refused: [
      "Seu servidor de tokens recusou o cliente OAuth2",
      "O webhook não foi enviado. Confira o ID, o segredo, o escopo e a audiência nas configurações deste endpoint. Alguns servidores querem o ID e o segredo no corpo da requisição; outros, como autenticação Basic.",
    ],
    oauth2_unavailable: [
      "Seu servidor de tokens não emitiu um token",
      "O webhook não foi enviado. Confira a URL do token nas configurações deste endpoint, se o servidor está no ar com um certificado em que confiamos e se ele responde um JSON com access_token.",
    ],
    oauth2_token_refused: [
      "Seu servidor recusou um token de acesso novo",
      "Seu servidor de tokens emitiu um, mas o endpoint respondeu 401 a ele. Confira se o escopo e a audiência nas configurações são os que ele espera. Se forem, ele pode estar rejeitando a assinatura.",
    ],
    proxy: [
      "A requisição não passou pelo nosso proxy",
      "A falha é nossa, e você não precisa fazer nada. O webhook aguarda, sem gastar retentativas.",
    ],
    network: [
      "A conexão falhou",
      "Costuma ser passageiro. Se continuar, confira se o servidor está acessível pela internet.",
    ],
    role_refused: [
      "Não foi possível assumir sua role da AWS",
      "Confira o ARN da role e se a política de confiança é a mostrada para este endpoint. Uma mudança no IAM pode levar um minuto para valer.",
    ],
    role_unprotected: [
      "Sua role da AWS não exige o ID externo",
      "Outros poderiam usá-la por meio de nós, então não a usamos. Aplique a política de confiança mostrada para este endpoint e remova qualquer outra declaração que confie em nós.",
    ],
    target_denied: [
      "Sua role da AWS não pode enviar ao destino",
      "Anexe a política de permissões mostrada para este endpoint. Confira se a política do próprio destino não nega o envio.",
    ],
    target_missing: [
      "A fila ou o barramento de eventos não existe",
      "Confira o nome, a conta e a região no ARN do destino.",
    ],
    target_key: [
      "Não foi possível usar a chave KMS do destino",
      "Confira se a chave está ativa e se a política dela permite kms:GenerateDataKey e kms:Decrypt à sua role.",
    ],
    target_throttled: [
      "A AWS está limitando o destino",
      "Reduzimos o ritmo por conta própria. Para receber antes, aumente a cota da fila, do barramento ou da chave KMS.",
    ],
    target_unavailable: [
      "A AWS falhou ou não respondeu a tempo",
      "Isso costuma passar logo. Se continuar, confira a região no ARN do destino.",
    ],
    too_large: [
      "O evento é grande demais para o destino",
      "Não há retentativa. Em uma fila, aumente o tamanho máximo de mensagem para 1 MiB e reenvie o evento.",
    ],
    event_refused: [
      "O destino não aceita o conteúdo deste evento",
      "Não há retentativa. A resposta da tentativa traz o motivo dado pela AWS.",
    ],
    sender_unavailable: [
      "Não conseguimos falar com a AWS para assumir sua role",
      "A falha é do nosso lado. O webhook aguarda, e nenhuma retentativa é gasta.",
    ],
  },
};
