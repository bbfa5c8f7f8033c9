"""Tells GraphQL queries, which only read, from everything else that a page may send."""

import json
import re

_QUERY_START = re.compile(
    r"""
    (\s | \#[^\n]*+\n)*+                                # blank space and comments
    (
        (query|subscription) \b \s*+ \w*+ \s*+ [({@]
        | fragment \s+ \w+ \s+ on \b
        | \{ (\s | \#[^\n]*+\n)*+ [A-Za-z_.]            # a query may leave out its keyword
    )
    """,
    re.VERBOSE,
)
# The keyword begins the document, follows another operation, or begins a line, as it does after a comment.
_MUTATION = re.compile(r"(^|[}\n\r])[ \t,]*+mutation\b")
# A body with any other key belongs to some other API, such as one that saves a search.
_OPERATION_KEYS = frozenset({"query", "variables", "operationName", "extensions", "id", "documentId"})


def has_only_queries(body: str) -> bool:
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError):
        # The type application/graphql has the query as the whole body.
        return _is_query(body)
    operations = parsed if isinstance(parsed, list) else [parsed]
    return bool(operations) and all(map(_is_query_operation, operations))


def has_mutation(document: str) -> bool:
    """A search for the bare word is none."""
    return "{" in document and _MUTATION.search(document) is not None


def _is_query_operation(operation: object) -> bool:
    if not isinstance(operation, dict) or not _OPERATION_KEYS.issuperset(operation):
        return False
    query = operation.get("query")
    return isinstance(query, str) and _is_query(query)


def _is_query(document: str) -> bool:
    return _QUERY_START.match(document) is not None and not has_mutation(document)
