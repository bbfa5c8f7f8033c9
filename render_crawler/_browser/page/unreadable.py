"""How a page fails after it has been rendered."""

from render_crawler._model.loading import Failure


class UnreadablePageError(Exception):
    """The page was rendered, but what it shows is past a limit."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure
