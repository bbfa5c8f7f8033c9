import os
import signal
from pathlib import Path

import pytest
from prerender.builds import build, read_files, write_files
from support.results import wait_until
from support.site import never

from render_crawler._engine.prerender.output_folder import OutputFolder
from render_crawler._engine.prerender.staged_site import StagedSite
from render_crawler._extract.prerendered.page_file import PageFile
from render_crawler._model.errors import InputError


@pytest.fixture(autouse=True)
def _a_build():
    write_files("dist", {"index.html": "shell", "assets/app.js": "app"})


def publish(pages, out="out"):
    """What a run does with folders, without a browser."""
    output = OutputFolder(Path(out), Path("dist"))
    with output.work_folder() as work:
        site = StagedSite(Path("dist"), work / "site")
        for name in pages:
            site.write_page(name, PageFile(b"page"))
        site.finish()
        output.replace_with(site.root)
    return site


def names_in(folder):
    return {name for name in read_files(folder) if name != ".render-crawl-prerender"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("dist -o mine", "holds files that prerender did not write"),
        ("dist -o mine/notes.txt", "is a file"),
        ("dist -o dist", "overlap"),
        ("dist -o dist/out", "overlap"),
        ("dist -o .", "overlap"),
        ("dist -o link", "overlap"),
        ("out -o again", "prerendered already"),
        ("gone -o new", "does not exist"),
        ("mine -o new", "has no index.html"),
        ("https://shop.test/ -o new", "Name its folder"),
        ("dist -o new --mode static", "Drop it"),
    ],
)
def test_a_mistake_changes_nothing(cli, arguments, cause):
    write_files("mine", {"notes.txt": "mine"})
    Path("link").symlink_to("dist")
    publish([])
    before = read_files(".")

    done = cli("prerender", *arguments.split(), code=2)

    assert cause in done.stderr
    assert read_files(".") == before


def test_a_second_run_drops_its_old_pages_and_keeps_what_others_added():
    publish(["old/page.html"])
    write_files("out", {"CNAME": "shop.test", "assets/mine.css": "", ".git/HEAD": "main"})
    Path("out/.git/refs").mkdir()

    publish(["new.html"])

    assert names_in("out") == {*names_in("dist"), "200.html", "new.html", "CNAME", "assets/mine.css", ".git/HEAD"}
    assert Path("out/.git/refs").is_dir() and not Path("out/old").exists()
    assert sorted(os.listdir()) == ["dist", "out"]


def test_a_file_that_others_added_is_not_replaced_by_a_page():
    publish([])
    write_files("out", {"about.html": "mine"})
    before = read_files("out")

    with pytest.raises(InputError, match="is not from prerender"):
        publish(["about.html"])

    assert read_files("out") == before


def test_an_output_that_is_a_link_stays_one():
    Path("served").mkdir()
    Path("out").symlink_to("served")

    publish(["a.html"])

    assert Path("out").is_symlink() and "a.html" in names_in("served")


def test_no_link_in_the_build_leads_a_page_out_of_the_output():
    write_files("elsewhere", {"secret.txt": "secret"})
    for name, target in {"away": "../elsewhere", "alias": "assets", "assets/up": "..", "dead": "gone"}.items():
        Path("dist", name).symlink_to(target)

    site = publish(["away/page.html"])

    assert names_in("out") == {"index.html", "200.html", "assets/app.js", "alias/app.js", "away/page.html"}
    assert names_in("elsewhere") == {"secret.txt"}
    assert sorted(site.left_out) == ["alias/up", "assets/up", "away", "dead"]


def test_a_page_goes_with_its_compressed_forms_and_is_taken_back_with_its_assets():
    write_files("dist", {"index.html.gz": "packed"})
    site = StagedSite(Path("dist"), Path("site"))
    copied = read_files("site")

    for name in ("index.html", "a/b.html"):
        site.write_page(name, PageFile(b"page", {"prerender-1.js": b""}))
    assert not Path("site/index.html.gz").exists()
    for name in ("index.html", "a/b.html"):
        site.take_back_page(name)
    site.finish()

    assert read_files("site") == copied and not Path("site/a").exists()


def test_ctrl_c_leaves_the_earlier_output(site, start):
    site["/slow"] = never
    build({"/a": f"await fetch('{site.url('/slow')}')"})
    publish(["earlier.html"])
    before = read_files("out")
    running = start("prerender", "dist", "-o", "out", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_until(lambda: site.asked("/slow"))

    running.send_signal(signal.SIGINT)

    assert running.wait(60) == 130
    assert read_files("out") == before and sorted(os.listdir()) == ["dist", "out"]
