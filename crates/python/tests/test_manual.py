"""Every snippet of the manual, in order and in one script, as a reader would run them."""

import inspect
import re
import shutil
import subprocess
import sys

import pytest
from scenes import CITADEL, ROOT

import navmesh


def script(page, folder):
    snippets = re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    assert snippets
    for asset in (CITADEL, CITADEL.with_suffix(".toml")):
        shutil.copy(asset, folder)
    (folder / "page.py").write_text("\n".join(snippets))
    return "page.py"


@pytest.mark.parametrize("page", ["docs/python.md", "crates/python/README.md"])
def test_the_snippets_run(page, tmp_path):
    command = [sys.executable, "-W", "error", script(page, tmp_path)]
    subprocess.run(command, cwd=tmp_path, check=True, timeout=600)


def test_the_snippets_pass_a_type_checker_that_reads_the_installed_package(tmp_path):
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--follow-imports=silent",
        script("docs/python.md", tmp_path),
    ]
    subprocess.run(command, cwd=tmp_path, check=True)


def test_all_that_is_public_has_a_docstring():
    things = {name: getattr(navmesh, name) for name in navmesh.__all__}
    for name, thing in list(things.items()):
        for member, value in inspect.getmembers(thing) if inspect.isclass(thing) else ():
            if not member.startswith("_") and (
                inspect.isroutine(value) or isinstance(value, property)
            ):
                things[f"{name}.{member}"] = value
    assert [name for name, thing in things.items() if not inspect.getdoc(thing)] == []
