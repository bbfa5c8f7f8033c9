"""Puts the robots.txt of each origin that has pages into the log, so that `bots` can read it for any bot."""

from render_crawler._engine.recorder import Recorder
from render_crawler._http.robots_cache import RobotsCache
from render_crawler._model.bots import bot_named_in
from render_crawler._model.listener import Notify
from render_crawler._model.options import Options
from render_crawler._model.records import RobotsTxt
from render_crawler._policy.robots import RobotsFile
from render_crawler._urls.parts import origin_of


class RobotsRecords:
    def __init__(self, options: Options, robots: RobotsCache, recorder: Recorder, notify: Notify) -> None:
        self._options = options
        self._robots = robots
        self._recorder = recorder
        self._notify = notify
        # Until the user has been told that its rules are not the ones in use.
        self._imitated_bot = bot_named_in(options.user_agent or "")
        # By origin, in this run.
        self._recorded: dict[str, RobotsFile] = {}

    def record_for(self, url: str) -> None:
        """Does nothing unless its origin's file has been read since the last call."""
        origin = origin_of(url)
        file = self._robots.file_of(origin)
        if file is None or self._recorded.get(origin) is file:
            return
        self._recorded[origin] = file
        self._recorder.record([RobotsTxt(origin=origin, text=file.text)])
        self._tell_of_other_rules(origin, file)

    def _tell_of_other_rules(self, origin: str, file: RobotsFile) -> None:
        bot = self._imitated_bot
        if bot is None:
            return
        its_rules = file.rules_for(bot.robots_groups).rules
        if set(its_rules.splitlines()) != set(self._robots.known_rules(origin).splitlines()):
            self._imitated_bot = None
            in_use = "none" if self._options.ignore_robots_txt else f"those for {self._options.robots_agent}"
            self._notify(
                f"The user agent names {bot.title}, for which {origin}/robots.txt has other rules. This crawl obeys "
                f"{in_use}. To crawl as {bot.title} does, pass --as {bot.name} in place of -A."
            )
