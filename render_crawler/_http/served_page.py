"""Reads an HTML response as a client without JavaScript does."""

from msgspec.structs import replace

from render_crawler._extract.charset import decode_body
from render_crawler._extract.page_data import Extra, extract
from render_crawler._extract.parsed_page import Side
from render_crawler._extract.refresh import Refresh
from render_crawler._extract.xml_pages import XML_TYPES, xhtml_as_html
from render_crawler._http.browser_client import Shown
from render_crawler._http.document import Document, headers_by_name
from render_crawler._http.page_kinds import HTML_TYPE
from render_crawler._http.response import Response
from render_crawler._model.enums import Mode, Via
from render_crawler._model.loading import Snapshot
from render_crawler._model.records import Link
from render_crawler._policy.not_found import may_be_app_shell
from render_crawler._urls.identity import Identity

# A page that sets a cookie and reloads itself within this time is a cookie redirect.
_COOKIE_RELOAD_SECONDS = 1


def redirect_link(target: str, *, rendered: bool | None) -> Link:
    return Link(target, "", static=True, rendered=rendered, via=Via.REDIRECT.value)


class ServedPageReader:
    def __init__(self, mode: Mode, identity: Identity, *, forms: bool) -> None:
        self._identity = identity
        self._extras = [Extra.LINKS]
        if forms:
            self._extras.append(Extra.FORM_LINKS)
        if mode is not Mode.STATIC:
            self._extras.append(Extra.VIEW_HASH)
        if mode is Mode.AUTO:
            self._extras.append(Extra.FINGERPRINT)

    def read(self, response: Response, from_headers: Snapshot, shown: Shown) -> Document:
        """`from_headers` is what the status and the headers alone say."""
        media_type = shown.content_type or HTML_TYPE
        content_type = f"{media_type}; charset={shown.encoding}" if shown.encoding else response.header("Content-Type")
        decoded = decode_body(response.body, content_type)
        html = xhtml_as_html(decoded.text) if media_type in XML_TYPES else decoded.text
        page = extract(
            html,
            response.url,
            headers_by_name(response),
            side=Side.SERVED,
            identity=self._identity,
            extras=self._extras,
            codec=decoded.codec,
        )
        if response.status == 404 and not (page.scripted and may_be_app_shell(response.status, page.facts)):
            return Document(response, from_headers)

        links = dict(page.links)
        redirect_to = None
        if page.refresh:
            target = self._identity.of(page.refresh.url)
            if self._is_redirect(page.refresh, target, response):
                redirect_to = target
                links[target] = redirect_link(target, rendered=True)
            elif target != response.url:
                links[target] = redirect_link(target, rendered=None if page.scripted else True)

        # A page that has its end tag is whole, and its server merely miscounts.
        is_cut_short = response.may_be_cut_short and "</html>" not in decoded.text.lower()
        snapshot = replace(
            from_headers,
            is_html=True,
            settled=not is_cut_short,
            detail="the body was cut short" if is_cut_short else None,
            redirect_to=redirect_to,
            links=list(links.values()),
            served=page.facts,
            live=None if page.scripted else page.facts,
            gist_hash=page.gist.hash_with_links(links),
            view_hash=page.view_hash,
            fingerprint="" if redirect_to else page.fingerprint,
        )
        return Document(
            response,
            snapshot,
            html=html,
            media_type=media_type,
            encoding=decoded.web_name,
            links=links,
            scripted=page.scripted and redirect_to is None,
        )

    def _is_redirect(self, refresh: Refresh, target: str, response: Response) -> bool:
        """True if the refresh makes the page a redirect."""
        if refresh.only_without_scripts:
            return False
        if target == response.url:
            return refresh.seconds <= _COOKIE_RELOAD_SECONDS and response.cookies_changed
        return refresh.is_quick
