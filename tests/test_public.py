import subprocess
import sys
from pathlib import Path

import likelier as lk
from tests.public import surface

HERE = Path(__file__).parent


def test_what_was_public_still_is_and_what_is_new_is_listed():
    pinned, found = set((HERE / "public.txt").read_text().splitlines()), set(surface())
    assert not pinned - found, "These were released, and must keep working."
    assert not found - pinned, "If these are meant to be public, add them to public.txt."


def test_the_reference_has_every_top_level_name():
    reference = (HERE.parent / "docs" / "reference.md").read_text()
    assert [name for name in lk.__all__ if f"`{name}" not in reference] == []


def test_the_help_imports_nothing_heavy():
    code = "import sys; from likelier.cli import main; main(['--help']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "likelier.cli" in loaded
    assert not {"numpy", "polars", "numba", "sklearn", "altair"} & set(loaded)
