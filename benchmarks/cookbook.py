"""The React app in app/, with its API.

Every fourth recipe is linked only from another recipe's second API call, so reading a page too early loses pages.
"""

import shutil
import subprocess
from pathlib import Path

from aiohttp import web
from distant_site import DistantSite

APP = Path(__file__).with_name("app")
PER_INDEX = 24


def build(work):
    folder = work / "app"
    shutil.copytree(APP, folder, dirs_exist_ok=True)
    for command in ("install", "run build"):
        subprocess.run(["npm", "--silent", *command.split()], cwd=folder, check=True, capture_output=True)
    return folder


class Cookbook(DistantSite):
    finished = ".tiles"

    def __init__(self, built, recipes, round_trip):
        self._built = built
        listed = [f"/recipe/{n}" for n in range(recipes) if n % 4 != 3]
        indexes = {f"/index/{n // PER_INDEX}": listed[n : n + PER_INDEX] for n in range(0, len(listed), PER_INDEX)}
        similar = {f"/recipe/{n}": [f"/recipe/{(n + k) % recipes}" for k in (1, 4, 8, 12)] for n in range(recipes)}
        self._tiles = {"/": list(indexes), **indexes, **similar}
        super().__init__({path: ["/", *tiles] for path, tiles in self._tiles.items()}, round_trip)

    def answer(self, request):
        kind, _, rest = request.path[1:].partition("/")
        forever = {"Cache-Control": "max-age=86400"}
        if kind == "assets":
            return web.FileResponse(self._built / "dist" / rest, headers=forever)
        if kind == "photo":
            return web.Response(text="<svg xmlns='http://www.w3.org/2000/svg'/>", content_type="image/svg+xml")
        if kind == "api" and rest.startswith("tiles"):
            paths = self._tiles.get(rest.removeprefix("tiles"), [])
            return web.json_response([{"path": path, "name": path} for path in paths])
        if kind == "api":
            ingredients = ["flour", "butter", "eggs", "salt", "thyme"]
            return web.json_response({"name": rest, "stars": 4, "ingredients": ingredients, "method": "Stir. " * 150})
        return web.FileResponse(self._built / "index.html", headers={"Cache-Control": "no-cache"})
