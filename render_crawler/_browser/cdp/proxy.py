"""The crawl's proxies, in Chromium's terms."""

from dataclasses import dataclass

from render_crawler._http.network import Proxies
from render_crawler._model.redaction import without_secrets
from render_crawler._model.settings import FolderServer

# Cancels Chromium's built-in rule that loopback addresses bypass the proxy.
_LOOPBACK_TOO = "<-loopback>"


@dataclass(frozen=True)
class ProxyRules:
    # By URL scheme. They hold no passwords, which the interceptor gives when a proxy asks.
    servers: dict[str, str]
    bypassed: list[str]
    carries_loopback: bool

    @property
    def server_list(self) -> str:
        return ";".join(f"{scheme}={server}" for scheme, server in self.servers.items())

    @property
    def bypass_list(self) -> str:
        return ",".join(self.bypassed)

    @property
    def has_several_servers(self) -> bool:
        return len(set(self.servers.values())) > 1


def proxy_rules(proxies: Proxies, folder_server: FolderServer | None) -> ProxyRules | None:
    if not proxies.by_scheme:
        return None
    bypassed = []
    if proxies.carries_loopback:
        bypassed.append(_LOOPBACK_TOO)
        if folder_server:
            bypassed.append(folder_server.local_origin)
    else:
        for name in proxies.bypassed:
            # In NO_PROXY a name covers its subdomains, but in Chromium's list it does not.
            subdomains = f"*.{name.lstrip('*.')}"
            bypassed += [name, subdomains]
    servers = {scheme: without_secrets(address) for scheme, address in proxies.by_scheme.items()}
    return ProxyRules(servers, bypassed, proxies.carries_loopback)
