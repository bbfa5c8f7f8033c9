"""Tells by their words whether a text or a view reports an error."""

import re

from render_crawler._model.records import Facts
from render_crawler._policy.not_found import NOT_FOUND_WORDS, main_words_of, says_not_found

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


def names_an_error(facts: Facts) -> bool:
    """True if its title or its heading says that something has failed or is not found."""
    return any(says_it_failed(heading) or says_not_found(heading) for heading in (facts.title, facts.h1) if heading)


def is_error_view(facts: Facts) -> bool:
    return main_words_of(facts) < NOT_FOUND_WORDS and names_an_error(facts)
