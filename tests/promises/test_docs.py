import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from promises.generated import DOCS, current
from support.site import Answer, html, scripted

RECIPES = {
    f"{name}-{number}": block
    for name in ("recipes", "sign-in", "python")
    for number, block in enumerate(
        re.findall(r"```(sh|python)\n(.*?)```", (DOCS / f"{name}.md").read_text("utf-8"), re.S)
    )
}


def with_the_command():
    return {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def test_the_option_reference_and_the_schema_are_current():
    stale = [path.name for path, content in current().items() if path.read_text("utf-8") != content]
    assert not stale, "run `make generated`"


def test_every_flag_in_the_help_is_in_the_reference(cli):
    shown = set(re.findall(r"--[a-z-]+", cli("--help", env={**os.environ, "COLUMNS": "300", "NO_COLOR": "1"}).stdout))
    reference = set(re.findall(r"--[a-z-]+", (DOCS / "options.md").read_text("utf-8")))

    assert len(shown) > 40 and shown - reference == {"--show-completion"}


def test_links_between_the_docs_lead_somewhere():
    for page in [*DOCS.glob("*.md"), *DOCS.parent.glob("*.md")]:
        prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)
        for name, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            if heading:
                titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
                assert heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles], page.name


@pytest.mark.parametrize(("language", "code"), RECIPES.values(), ids=RECIPES)
def test_the_recipe_runs(site, cli, language, code):
    site |= {"/": scripted("/a"), "/a": html(), "/orphan": html()}
    site["/sitemap.xml"] = Answer(f"<urlset><url><loc>{site.url('/orphan')}</loc></url></urlset>")
    Path("state.json").write_text('{"cookies": []}')
    code = re.sub(r"https://(\S+@)?shop\.example", lambda m: site.origin.replace("//", f"//{m[1] or ''}"), code)

    if language == "python":
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=240)
        assert done.returncode == 0, done.stderr
    else:
        for program, *arguments in filter(None, (shlex.split(line, comments=True) for line in code.splitlines())):
            assert program == "render-crawl"
            cli(*arguments)

    assert site.asked("/a")


def test_the_gate_of_the_ci_recipe_fails_on_a_lost_page_a_failed_request_and_a_script_error(cli):
    step = re.search(r"name: Gate\n +run: \|\n(.*?)\n\n", (DOCS / "ci.md").read_text("utf-8"), re.S)[1]

    def gate(**pages):
        for name, page in pages.items():
            Path("dist", f"{name}.html").write_text(page.body)
        cli("./dist", "--check", "assets,anchors")
        environment = with_the_command() | {"GITHUB_STEP_SUMMARY": "summary.md"}
        return subprocess.run(["bash", "-ec", step], env=environment, capture_output=True, text=True, timeout=240)

    Path("dist").mkdir()
    assert gate(index=html("/a", body="Home"), a=html(body="Boots")).returncode == 0
    Path("dist.jsonl").rename("baseline.jsonl")

    failed = gate(index=html(body="Home", script="fetch('/api/menu'); undefinedFunction()"))

    assert failed.returncode == 3
    assert "1 new page_lost, 1 new failed_request, 1 new js_error" in failed.stderr

    shell = gate(index=html("/a", body="Home"), a=html(body="<main id=m></main>", script="m.append('Boots for sale')"))

    assert "Gate failed: 1 new js_only_content" in shell.stderr
