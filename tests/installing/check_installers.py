"""Installs the last commit with pipx and uv, from a wheel and from a git URL, and uses each installation.

It downloads packages, so it is no part of `make test`. Run it with a Python that has pipx and uv.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
INSTALLERS = {
    "pipx": [sys.executable, "-m", "pipx", "install"],
    "uv tool": [sys.executable, "-m", "uv", "tool", "install", "--python", sys.executable],
}
EXAMPLE = PROJECT / "examples/app"


def run(*command, folder, code=0):
    """Each installer is told to keep to `folder`, so that the user's own tools stay as they are."""
    places = {"PIPX_HOME": "tools", "PIPX_BIN_DIR": "bin", "UV_TOOL_DIR": "tools", "UV_TOOL_BIN_DIR": "bin"}
    environment = os.environ | {name: str(folder / place) for name, place in places.items()}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode == code, (command, done.stderr)
    return done.stdout + done.stderr


def check(installer, source, folder):
    command = folder / "bin/render-crawl"

    run(*INSTALLERS[installer], f"render-crawler @ {source}", folder=folder)
    run(command, "doctor", "--install", folder=folder)
    assert "6 pages" in run(command, EXAMPLE, folder=folder)
    run(command, "report", "app.jsonl", folder=folder)
    run(command, "prerender", EXAMPLE, "-o", "out", folder=folder)
    assert f"{installer} install --force" in run(command, "get", EXAMPLE, folder=folder, code=2)

    run(*INSTALLERS[installer], "--force", f"render-crawler[markdown] @ {source}", folder=folder)
    assert "# Fernway Walks" in run(command, "get", EXAMPLE, folder=folder)


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(sys.executable, "-m", "uv", "build", "--out-dir", folder, PROJECT, folder=folder)
        (wheel,) = folder.glob("*.whl")
        sources = {"a wheel": wheel.as_uri(), "a git URL": f"git+{PROJECT.as_uri()}"}
        for installer in INSTALLERS:
            for kind, source in sources.items():
                check(installer, source, Path(tempfile.mkdtemp(dir=folder)))
                print(f"{installer} from {kind}: works")


if __name__ == "__main__":
    main()
