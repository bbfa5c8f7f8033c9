"""Makes the versions of a route's file, in the order in which to try them."""

from functools import partial

from render_crawler._engine.prerender.first_visits import COPY_SEED, FirstVisits
from render_crawler._engine.prerender.plan import Route, RouteKind
from render_crawler._engine.prerender.staged_site import StagedSite
from render_crawler._extract.charset import decode_body
from render_crawler._extract.prerendered.addresses import other_loopback_origin, without_origin
from render_crawler._extract.prerendered.page_file import PageFile
from render_crawler._extract.prerendered.redirects import redirecting_page, redirecting_shell
from render_crawler._extract.prerendered.style_policy import forbids_its_styles
from render_crawler._extract.prerendered.versions import Restore, page_versions
from render_crawler._extract.small_pages import is_small_page
from render_crawler._model.loading import Failure
from render_crawler._model.prerendering import AppView, PageCopy, PrerenderTask
from render_crawler._model.records import moved_to
from render_crawler._policy.sign_in import is_sign_in_page
from render_crawler._urls.parts import origin_of, path_of, target_of
from render_crawler._workers.pool import WorkerPool

# As the links in mails and the answers of sign-in services have them.
_PARAMETERS = "?id=1&code=1&token=1#access_token=1"


class RouteFiles:
    def __init__(
        self, site: StagedSite, visits: FirstVisits, root_url: str, local_origin: str, workers: WorkerPool
    ) -> None:
        self._site = site
        self._visits = visits
        self._root_url = root_url
        self._local_origin = local_origin
        self._workers = workers
        # Both by the route's URL: whether it names its own origin, and another that only this machine can reach.
        self.naming_own_origin: set[str] = set()
        self.loopback_origins: dict[str, str] = {}
        # The URLs of the routes whose own Content-Security-Policy forbids their written styles.
        self.forbidding_styles: set[str] = set()

    async def versions(self, route: Route, view: AppView | None) -> dict[Restore, PageFile] | str:
        """Or the reason why there are none."""
        shell = self._site.shell_for(route.file_name)
        if route.kind is RouteKind.REDIRECT:
            return await self._redirects(route, view, shell)
        if view is None or view.copy is None:
            return "it is too large"
        shell_html = decode_body(shell).text
        make = partial(
            page_versions,
            url=route.url,
            shell_html=shell_html,
            copy=view.copy,
            base_path=path_of(self._root_url),
            local_origin=self._local_origin,
            keeps_own_address=route.kind is RouteKind.PAGE,
        )
        versions = await self._workers.run(make, is_quick=is_small_page(shell_html + view.copy.html, {}))
        if isinstance(versions, Failure):
            return f"its copy was {versions.detail}"
        self._note_flaws(route, view.copy, versions[min(versions)])
        return versions

    async def _redirects(self, route: Route, view: AppView | None, shell: bytes) -> dict[Restore, PageFile]:
        url = moved_to(route.before) or route.url
        target = target_of(url) if origin_of(url) == origin_of(route.url) else url
        versions = {Restore.WHOLE_SHELL: redirecting_shell(shell, target)}
        may_let_some_stay = view is None or view.move_may_depend_on_visitor or is_sign_in_page(url)
        # Hosts and service workers answer other routes with the home page's file.
        if may_let_some_stay or route.url == self._root_url or await self._heeds_parameters(route):
            return versions
        return {Restore.NOTHING: redirecting_page(target), **versions}

    async def _heeds_parameters(self, route: Route) -> bool:
        """A tab cannot see a script read its address. So the build's route is tried with a query and a hash."""
        result = await self._visits.load_again(route.url + _PARAMETERS, PrerenderTask(random_seed=COPY_SEED))
        return isinstance(result, Failure) or moved_to(result) != moved_to(route.before)

    def _note_flaws(self, route: Route, copy: PageCopy, file: PageFile) -> None:
        if without_origin(copy.html, self._local_origin) != copy.html:
            self.naming_own_origin.add(route.url)
        html = file.body.decode()
        if forbids_its_styles(html):
            self.forbidding_styles.add(route.url)
        if origin := other_loopback_origin(html):
            self.loopback_origins[route.url] = origin
