// The words by which the parts of a sign-in page are known, in English and some other languages.

/* global module */

/** @param {string[]} alternatives */
function anyOf(...alternatives) {
  return new RegExp(alternatives.join("|"), "i");
}

const SIGN_IN = anyOf(
  "(^|[^a-z])(sign|log)[-_ ]?(me )?(in|on)",
  "anmeld|einloggen|connexion|se connecter|iniciar sesi|acceder|entrar|accedi|inloggen|zaloguj|войти|ログイン|登录",
);
const SIGN_OUT = anyOf(
  "(^|[^a-z])(sign|log)[-_ ]?(out|off)($|[^a-z])",
  "abmelden|ausloggen|déconne|cerrar sesi|^sair$|^esci$|uitloggen|wyloguj|выйти|ログアウト|退出登录",
);
const SIGN_UP = anyOf(
  "sign[-_ ]?up|regist(er|r)|create.{0,12}account|\\bjoin\\b|get started|free trial",
  "konto erstellen|inscri|créer|crear cuenta|criar conta|регистр|新規登録|注册",
);
const NEXT = anyOf("next|continue|proceed|weiter|suivant|siguiente|continua|avanti|volgende|далее|次へ|下一步");
/** Forms that take a name or an address for another purpose. */
const OTHER_PURPOSE = anyOf(
  "search|newsletter|subscri|mailing|notify|coupon|contact|forgot|reset|recover",
  "suche|abonn|recherche|buscar|suscri",
);
/** Buttons in a sign-in form that do not send it. */
const SIDE_ACTION = anyOf(
  "\\b(show|hide|reveal|toggle|clear|cancel|close|back|edit|change|help|forgot|reset)\\b|vergessen|oublié",
  "passkey|magic link|\\bsso\\b|single sign|(with|via|using) (?!(your |a |my )?(password|e-?mail|user))",
);
const USER_NAME = anyOf("user|login|account|identif|e-?mail|benutzer|usuario|utilisateur");
const ONE_TIME_CODE = anyOf(
  "(^|[^a-z])(t?otp|2fa|mfa)|one[-_ ]?time|two[-_ ]?(factor|step)|authenticator",
  "(verification|authentication|confirmation|sms|digit)[-_ ]?code",
);
const CAPTCHA = anyOf("captcha|turnstile|challenges\\.cloudflare|arkose");
const CONSENT = anyOf("cookie|consent|gdpr");
const DECLINE = anyOf("reject|decline|deny|refuse|necessary|essential|ablehnen|notwendig|rechazar|rifiuta|weiger");
const ACCEPT = anyOf("accept|agree|allow|got it|understand|^ok(ay)?\\b|close|dismiss|akzeptier|zustimm|acept|accett");

module.exports = {
  ACCEPT,
  CAPTCHA,
  CONSENT,
  DECLINE,
  NEXT,
  ONE_TIME_CODE,
  OTHER_PURPOSE,
  SIDE_ACTION,
  SIGN_IN,
  SIGN_OUT,
  SIGN_UP,
  USER_NAME,
};
