import json

import pytest

from render_crawler._model.records import Link
from render_crawler._policy.unsafe_actions import is_unsafe_link, may_write
from render_crawler._policy.unsafe_addresses import acts_on_item, may_be_action, names_action

SITE = "https://a.test"
# Each: how many of the three degrees of suspicion hold.
ADDRESSES = {
    "/users/1/delete": 3,
    "/users/1/delete/": 3,
    "/delete/7": 3,
    "/orders/5/cancel": 3,
    "/items/0f8fad5b-d9cb-469f-a165-70867728950e/remove.json": 3,
    "/deleteUser.php?userId=4": 3,
    "/kunden/3/l%C3%B6schen": 3,
    "/wp-admin/post.php?post=1&action=trash&_wpnonce=ab12": 3,
    "/wp-admin/comment.php?action=deletecomment&c=1": 3,
    "/index.php?task=article.delete": 3,
    "/cart?remove_item=ab12": 3,
    "/posts/1?_method=DELETE": 3,
    "/graphql?query=mutation%7Blike%7D": 3,
    "/#/users/1/delete": 3,
    "/index.php?r=user/delete&id=16": 3,
    "/index.php?r=user%2Fdelete&id=15": 3,
    "/?q=node/5/delete": 3,
    "/index.php?/user/delete/5": 3,
    "/index.php?route=account/address.delete&address_id=2": 3,
    "/shop?empty-cart=1": 3,
    "/tags/5/delete": 3,
    "/docs/5/delete": 3,
    "/articles/2024/delete": 3,
    "/admin/news/2024/publish": 3,
    "/users/2024/ban": 3,
    "/index.php?route=account/address/delete": 2,
    "/delete.php?path=files/a.txt": 2,
    "/cart/clear": 2,
    "/cart.php?action=empty": 2,
    "/admin/clearCache": 2,
    "/account/delete": 2,
    "/settings/delete-account": 2,
    "/docs/my-report/delete": 1,
    "/tags/delete?name=old": 1,
    "/blog/my-post/delete": 1,
    "/plugins.php?plugin=x&_wpnonce=ab12": 1,
    "/blog/how-to-delete-an-account": 0,
    "/2020/01/remove-stains": 0,
    "/tools/remove-background": 0,
    "/icons/24/delete.svg?v=3": 0,
    "/mail/trash": 0,
    "/edit.php?post_status=trash": 0,
    "/search?q=delete": 0,
    "/search?query=mutation": 0,
    "/shop?remove_filter=color": 0,
    "/users/1/edit": 0,
    "/deleted/1": 0,
    "/docs/api/delete": 0,
    "/docs/Array/remove": 0,
    "/docs/cache/clear": 0,
    "/tags/delete": 0,
    "/news/2024/ban": 0,
    "/news/2024/05/ban": 0,
    "/login?next=/users/1/delete": 0,
    "/search?q=add/remove": 0,
    "/?q=delete": 0,
    "/index.php?r=user/view&id=1": 0,
    "/password/reset": 0,
}
# By the address and the words of a link: whether those words are a command.
LABELS = {
    ("/users/1", "Delete"): True,
    ("/users/1", "Delete user"): True,
    ("/users/1", "Remove this item"): True,
    ("/u.php?id=1", "Delete Ada"): True,
    ("/users/1/x", "Delete Ada"): True,
    ("/c", "Empty cart"): True,
    ("/c", "Clear browsing history"): True,
    ("/docs/report/delete", "Delete"): True,
    ("/news/2024/publish", "Publish"): True,
    ("/issues/0", "Remove deprecated flag"): False,
    ("/browse/APP-12", "Remove deprecated flag"): False,
    ("/bug.php?id=1", "Delete button does nothing"): False,
    ("/docs/api/delete", "DELETE"): False,
    ("/docs/api/delete", "Delete"): False,
    ("/docs/Array/remove", "remove()"): False,
    ("/tags/delete", "delete"): False,
    ("/news/2024/ban", "The ban"): False,
    ("/shop", "Clear filters"): False,
}


@pytest.mark.parametrize(("path", "text"), LABELS)
def test_a_command_is_told_from_a_title(path, text):
    assert is_unsafe_link(Link(SITE + path, text, static=True, rendered=True, via="anchor")) is LABELS[path, text]


@pytest.mark.parametrize("path", ADDRESSES)
def test_how_suspect_an_address_is(path):
    verdicts = [judge(SITE + path) for judge in (may_be_action, names_action, acts_on_item)]

    assert verdicts == [degree < ADDRESSES[path] for degree in range(3)]


@pytest.mark.parametrize(
    ("body", "writes"),
    [
        (json.dumps({"query": "query Gene { gene { mutation } }", "variables": {}}), False),
        (json.dumps({"query": "query A { a } mutation B { b }", "operationName": "B"}), True),
        (json.dumps({"query": "{ title }", "name": "A search to save"}), True),
        (json.dumps({"query": "query about my order"}), True),
        ("query=boots&save=1", True),
        ('{"index": {}}\n{"title": "x"}\n', True),
    ],
)
def test_only_a_graphql_query_passes_as_a_post(body, writes):
    assert may_write("POST", f"{SITE}/api", body) is writes


def test_a_header_can_turn_a_read_into_a_write():
    assert may_write("GET", f"{SITE}/items/1", None, {"x-http-method-override": "delete"})


@pytest.mark.parametrize("path", ["/js/delete/index.js", "/icons/logout.svg", "/page-data/api/delete/page-data.json"])
def test_a_file_is_read_whatever_it_is_called(path):
    assert not may_write("GET", SITE + path, None)
