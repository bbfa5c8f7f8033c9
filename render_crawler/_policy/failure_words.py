"""The words in which an app says that it has failed."""

import re

_SAYS_IT_FAILED = re.compile(
    r"""
      (something|server)\ (has\ )?(went|gone)\ wrong | (application|server|unexpected|internal|network)\ error
    | error\ (has\ )?occurred | error\ (loading|fetching) | ^(oops\W*)?error\W*(\d{3}\W*)?$ | ^\w*error:
    | (failed|unable)\ to\ (load|fetch) | (could|can).?(not|n.t|.t)\ (be\ )?load | (access|permission)\b.{0,50}\ denied
    | ^(wh)?oops\b | ^(forbidden|unauthori[sz]ed|bad\ gateway|service\ unavailable)\W*$
    | fehler\ (ist\ )?aufgetreten | schief\ ?gelaufen | erreur\ (est\ survenue|s.est\ produite)
    | algo\ (salió|ha\ ido)\ mal | (ocurrió|ocorreu|producido)\ u[nm]\ err | verificato\ un\ errore
    | iets\ mis\ ?gegaan | что-то\ пошло\ не\ так | произошла\ ошибка | エラーが発生 | 出错了 | 发生错误
    """,
    re.IGNORECASE | re.VERBOSE,
)


def says_it_failed(text: str) -> bool:
    """An article may say so too, so this is never enough by itself."""
    return _SAYS_IT_FAILED.search(text) is not None
