"""What could sign the crawl out or change something on a server."""

import json
import re
from urllib.parse import unquote

from render_crawler._urls.parts import target_of

_SIGN_OUT = (
    r"(log|sign)[\s_-]?(out|off)|abmelden|ausloggen|d[ée]connexion|d[ée]connecter|cerrar[\s_-]sesi[oó]n"
    r"|uitloggen|wyloguj|end[_-]?session"
)
_DESTROY = (
    r"delete|remove|destroy|erase|purge|revoke|deactivate|unsubscribe|cancel\s(my\s)?(account|order|subscription|plan)"
    r"|close\s(my\s)?account|löschen|entfernen|supprimer|eliminar|borrar|elimina|excluir|verwijderen"
)
# Unspaced alphabets have no word boundaries to look for.
_OTHER_ALPHABETS = r"выйти|удалить|ログアウト|削除|退出|登出|删除|刪除|로그아웃|삭제"

_DANGEROUS_LABEL = re.compile(
    rf"(?<![^\W_])({_SIGN_OUT}|{_DESTROY}|sair|esci|trash)(?![^\W_])|{_OTHER_ALPHABETS}", re.I
)
_SIGN_OUT_LABEL = re.compile(rf"\W*(se\s)?({_SIGN_OUT}|выйти|ログアウト|退出登录|登出|로그아웃)(\W*|\s*\(.*\))", re.I)
# A whole segment or value only: /blog/how-to-log-out is an article.
_SIGN_OUT_URL = re.compile(rf"[/=?&]((user|account|auth|customer|do)[_-]?)?({_SIGN_OUT})(\.\w+)?(?=$|[/?&#;=])", re.I)
_DESTROY_URL = re.compile(r"[/=](delete|remove|destroy|unsubscribe)(?=$|[/?&#;])", re.I)
_GRAPHQL_QUERY = re.compile(r"(\s|#[^\n]*\n)*(query\b|fragment\b|\{)")


def is_dangerous_control(description: str) -> bool:
    """`description` is a control's label, with its id and classes."""
    return _DANGEROUS_LABEL.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", description)) is not None


def signs_out(url: str) -> bool:
    return _SIGN_OUT_URL.search(unquote(target_of(url))) is not None


def is_sign_out_label(link_text: str) -> bool:
    return _SIGN_OUT_LABEL.fullmatch(link_text) is not None


def may_write(method: str, url: str, body: str | None) -> bool:
    """True unless the request is a plain read or a GraphQL query."""
    if method in ("GET", "HEAD", "OPTIONS"):
        return signs_out(url) or _DESTROY_URL.search(target_of(url)) is not None
    return not (method == "POST" and body and _only_graphql_queries(body))


def _only_graphql_queries(body: str) -> bool:
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError):
        parsed = {"query": body}
    operations = parsed if isinstance(parsed, list) else [parsed]
    queries = [operation.get("query") if isinstance(operation, dict) else None for operation in operations]
    return bool(queries) and all(
        isinstance(query, str) and _GRAPHQL_QUERY.match(query) and not re.search(r"\bmutation\b", query)
        for query in queries
    )
