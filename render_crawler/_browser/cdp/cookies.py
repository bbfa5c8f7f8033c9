"""Cookies in the form that CDP gives and takes."""

from render_crawler._browser.cdp.protocol import Json
from render_crawler._model.cookie import Cookie, Partition


def cookie_to_cdp(cookie: Cookie) -> Json:
    fields = {
        "name": cookie.name,
        "value": cookie.value,
        "domain": cookie.domain,
        "path": cookie.path,
        "secure": cookie.secure,
        "httpOnly": cookie.http_only,
        "expires": cookie.expires,
        "sameSite": cookie.same_site,
        "partitionKey": _partition_to_cdp(cookie.partition) if cookie.partition else None,
    }
    return {name: value for name, value in fields.items() if value is not None}


def cookie_from_cdp(fields: Json) -> Cookie:
    return Cookie(
        name=fields["name"],
        value=fields["value"],
        domain=fields["domain"],
        path=fields["path"],
        expires=None if fields.get("session") else fields["expires"],
        secure=fields["secure"],
        http_only=fields["httpOnly"],
        same_site=fields.get("sameSite"),
        partition=_partition_from_cdp(fields["partitionKey"]) if "partitionKey" in fields else None,
    )


def _partition_to_cdp(partition: Partition) -> Json:
    return {"topLevelSite": partition.site, "hasCrossSiteAncestor": partition.has_cross_site_ancestor}


def _partition_from_cdp(key: Json) -> Partition:
    return Partition(key["topLevelSite"], key["hasCrossSiteAncestor"])
