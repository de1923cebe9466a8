import type { ACCESS_EN, SIGNING_EN } from "./access-en.ts";

const BUILT_IN = new Map([
  ["reknock", "Tipo, horário e dados"],
  ["standard", "Standard Webhooks"],
  ["cloudevents", "CloudEvents"],
]);

export const SIGNING_PT_BR: typeof SIGNING_EN = {
  formatName: (formatKey) => BUILT_IN.get(formatKey) ?? formatKey,
  scheme: "Como as requisições são assinadas",
  header: "Cabeçalho da assinatura",
  signed: "Texto assinado",
  algorithm: "Algoritmo",
  written: (algorithm, encoding) => `${algorithm}, escrito em ${encoding}`,
  key: "Chave",
  keys: {
    standard: "O segredo depois de whsec_, decodificado de base64",
    plain: "O texto inteiro do segredo, em UTF-8, sem remover nem decodificar nada",
    ed25519: "A chave pública depois de whpk_, decodificada de base64",
  },
  otherHeaders: "Outros cabeçalhos",
  body: "Corpo",
  contentType: "Tipo de conteúdo",
  placeholders: "Cada {{nome}} representa um valor da requisição, e {{body}}, os bytes exatos do corpo.",
  standardToo: "Toda requisição também leva os cabeçalhos do Standard Webhooks.",
  standardInstead: "Este código verifica a assinatura do Standard Webhooks, que toda requisição também leva.",
  passUrl: "Passe a URL do endpoint como está salva aqui, sem usuário.",
  libraries: {
    standard: "Qualquer biblioteca Standard Webhooks também serve.",
    plain: "Uma biblioteca Standard Webhooks precisa de whsec_ seguido do base64 deste segredo.",
    ed25519:
      "Poucas bibliotecas Standard Webhooks verificam Ed25519. Em Python, instale o pacote cryptography.",
  },
  publicKey: "Chave pública",
  publicKeyHelp:
    "As requisições são assinadas com uma chave privada que fica conosco. Esta chave só verifica, então não é um segredo.",
  rotateKeyTitle: "Trocar a chave de assinatura",
  keyRotated: "A chave foi trocada. Configure a nova chave pública no seu servidor.",
  rotateOnceHelp:
    "Este formato só comporta uma assinatura. Ela continua com o segredo antigo pelo tempo que você escolher e depois passa para o novo. Faça seu servidor aceitar os dois até lá.",
  otherKind:
    "Para o cabeçalho webhook-signature, um segredo whsec_ é decodificado, e um de texto simples não. Se seu servidor verifica esse cabeçalho, ele precisa do código que esta página mostrará em seguida.",
  rotatedOnce: "O segredo foi trocado. Faça seu servidor aceitar o novo, e o antigo até o prazo dele acabar.",
};

export const ACCESS_PT_BR: typeof ACCESS_EN = {
  expiring: (when) => `O certificado de cliente expira ${when}`,
  expired: "O certificado de cliente expirou",
  validUntil: "válido até",
  needsIt: "Um servidor recusa um certificado expirado, o que interrompe as entregas.",
  renew: "Coloque um novo nas configurações.",
  weRenew: "Cabe a nós renovar este: fale conosco se não o fizermos.",
  passOn: "Avise alguém que possa alterar este endpoint.",
};
