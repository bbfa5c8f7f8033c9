"""Which URLs belong to the crawl."""

from collections.abc import Iterable

from render_crawler._model.enums import ScopeKind
from render_crawler._urls.domains import registrable_domain, same_domain
from render_crawler._urls.parts import folder_of, host_of, origin_of, path_of


class Scope:
    """The start URLs, and what lies within reach of them."""

    def __init__(self, kind: str, seeds: Iterable[str]) -> None:
        self._kind = ScopeKind(kind)
        self.starts: set[str] = set()
        # For each start origin, the folder of its first start URL.
        self.start_folders: dict[str, str] = {}
        # What a prefix scope holds.
        self._folders: set[str] = set()
        # What the other scopes hold: origins, hosts or domains.
        self._names: set[str] = set()
        for seed in seeds:
            self._add_start(seed)
            self._folders.add(folder_of(seed))

    def holds(self, url: str) -> bool:
        if self._kind is ScopeKind.ANY:
            return True
        if self._kind is ScopeKind.PREFIX:
            return url in self.starts or bool(self.folders_holding(url))
        return self._name(url) in self._names

    def folders_holding(self, url: str) -> tuple[str, ...]:
        """The folders of a prefix scope that the URL is in. Other scopes have none."""
        if self._kind is not ScopeKind.PREFIX:
            return ()
        holding = []
        folder = origin_of(url)
        *folder_names, _file_name = path_of(url).split("/")
        for name in folder_names:
            folder += f"{name}/"
            if folder in self._folders:
                holding.append(folder)
        return tuple(holding)

    @property
    def size(self) -> int:
        """Grows whenever the scope does."""
        if self._kind is ScopeKind.PREFIX:
            return len(self._names) + len(self._folders)
        return len(self._names)

    def is_start_origin(self, url: str) -> bool:
        return origin_of(url) in self.start_folders

    def would_follow(self, start: str, target: str) -> bool:
        """True if a start URL has moved within its domain, to an address that is no start URL yet."""
        return start in self.starts and target not in self.starts and same_domain(start, target)

    def follow_start(self, start: str, target: str) -> bool:
        """Takes the scope along with a start URL that has moved. True if that happened."""
        if not self.would_follow(start, target):
            return False
        self._add_start(target)
        start_folder_path = path_of(folder_of(start))
        if path_of(target) == path_of(start) + "/":
            # `/docs` turns out to be the folder `/docs/`, not a file in `/`.
            self._folders.discard(folder_of(start))
            self._folders.add(folder_of(target))
            self.start_folders[origin_of(target)] = folder_of(target)
        elif path_of(target).startswith(start_folder_path):
            self._folders.add(origin_of(target) + start_folder_path)
        else:
            self._folders.add(folder_of(target))
        return True

    def _add_start(self, url: str) -> None:
        self.starts.add(url)
        self.start_folders.setdefault(origin_of(url), folder_of(url))
        self._names.add(self._name(url))

    def _name(self, url: str) -> str:
        if self._kind is ScopeKind.DOMAIN:
            return registrable_domain(host_of(url))
        if self._kind is ScopeKind.HOST:
            return host_of(url)
        return origin_of(url)
