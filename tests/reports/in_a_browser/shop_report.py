"""The site that most tests of the HTML report look at."""

from reports.logs import LogBuilder, facts, scripted, served, shell

from render_crawler._analysis.analysis import Analysis
from render_crawler._model.audit import Audit
from render_crawler._output.html.document import report_html

SIZES = "/gr%C3%B6%C3%9Fen"
ARTICLES = [f"/blog/{number}" for number in range(260)]
PRODUCTS = [f"/product/{number}" for number in range(8)]
OFFERS = [f"/offer-{number}" for number in range(7)]


def shop_log(path):
    """The articles have a broken link in their footer. The crawl stopped with one URL queued."""
    log = LogBuilder(path).robots("User-agent: ClaudeBot\nDisallow: /help/")
    menu = ["/help/faq", SIZES, "/gone", "/later", scripted("/blog/", "Our blog"), scripted("/catalog")]
    log.page("/", *menu, *map(scripted, OFFERS), files={"screenshot": "home.png"})
    log.page("/help/faq", served=facts("faq", title="=1+1, or so"), files={"screenshot": "missing.png"})
    log.page(SIZES, "/long" * 60).page("/long" * 60).pages(*OFFERS)
    rewritten = Audit(words_added=12, text_added=("New boots",), words_removed=3, text_removed=("Please wait",))
    log.page("/catalog", *PRODUCTS, served=facts(title="Shop"), live=facts(title="Catalog"), audit=rewritten)
    log.page("/blog/", *(served(path, "Read on") for path in ARTICLES))
    for path in PRODUCTS:
        log.page(path, **shell(path))
    for path in ARTICLES:
        log.page(path, served("/dead", "Imprint"))
    return log.error("/dead").error("/gone").queue("/later").end("max_pages")


def write_report(log, baseline=None):
    path = log.with_suffix(".html")
    path.write_text(report_html(Analysis(log, baseline, compares_bots=True)), "utf-8")
    return path
