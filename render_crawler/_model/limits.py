"""Hard limits, set above what real sites need. docs/limits.md lists each one."""

# Of a page's body, after decompression.
BODY_BYTES = 32 * 1024 * 1024
# Of one response header.
HEADER_BYTES = 64 * 1024
HEADERS_PER_RESPONSE = 1_000
ROBOTS_BYTES = 512 * 1024
LINKS_PER_PAGE = 50_000
# Of all their addresses together. A long `<base>` is part of each.
LINK_CHARACTERS_PER_PAGE = 16_000_000
# Of the process that parses one page. A few thousand unclosed formatting tags can make millions of elements.
PARSING_MEMORY_BYTES = 2 * 1024 * 1024 * 1024
PATH_SEGMENTS = 100
URL_LENGTH = 8_000
REDIRECT_HOPS = 20
# How often a page is loaded again after it redirected to an address that sets a cookie.
COOKIE_GATE_RELOADS = 2
LINK_TEXT_LENGTH = 200
# Of a title, a description or the like.
TEXT_FIELD_LENGTH = 1_000
# The entries in a page's `js_errors`, and in its `blocked`.
REPORTED_PER_PAGE = 20
# The longest that the crawl waits for a host that asks it to, or for a cluster that has lost its workers.
LONGEST_WAIT_SECONDS = 300.0
# These two are the sitemap protocol's own limits for one file.
SITEMAP_BYTES = 50 * 1024 * 1024
SITEMAP_URLS = 50_000
SITEMAP_FILES = 50_000
# Of the JSON-LD on one side of a page, and of how deeply it is nested.
STRUCTURED_DATA_CHARACTERS = 256 * 1024
STRUCTURED_DATA_DEPTH = 50
# Of one result of --extract or --eval on one page, and of how deeply the second is nested.
DATA_CHARACTERS = 4_000_000
DATA_DEPTH = 100
EVAL_FILE_BYTES = 1024 * 1024
# Of the bodies in one page's `responses` together.
CAPTURED_BYTES = 16 * 1024 * 1024
# Of the requests that --save warc and --capture keep for one page, and of their answers together.
EXCHANGES_PER_PAGE = 5_000
EXCHANGE_BYTES_PER_PAGE = 256 * 1024 * 1024
# The archive goes on in a new file once one has reached this size.
WARC_FILE_BYTES = 1024 * 1024 * 1024
HREFLANG_PER_PAGE = 1_000
# The requests of a page that are held against robots.txt for Googlebot, or checked as assets.
REQUESTS_PER_PAGE = 1_000
# Of a script or a data file whose digest is recorded for --previous.
SOURCE_BYTES = 16 * 1024 * 1024
# Of one page's answers together, in which its text and links are looked for on the event loop.
SEARCHED_ANSWER_CHARACTERS = 1_000_000
PATTERN_PROBES = 10
# Of all the answers that `inspect` keeps for a page, in Base64.
RECORDING_BYTES = 256 * 1024 * 1024
# Of a style sheet or a canonical target that --check reads.
CHECKED_BODY_BYTES = 8 * 1024 * 1024
# The requests of a page that `inspect` fails in turn, and the time after which it starts on no further one.
TRIED_REQUESTS = 40
TRIAL_SECONDS = 120.0
