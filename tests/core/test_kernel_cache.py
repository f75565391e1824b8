import os
import subprocess
import sys

CALLEE = """
from likelier.core import kernel, subroutine
OFFSET = 0

@{decorator}
def scale(x):
    return {factor} * x
"""
CALLER = """
from likelier.core import kernel
from callee import OFFSET, scale

@kernel
def answer(x):
    return scale(x) + OFFSET

print(answer(1), sum(answer.stats.cache_hits.values()))
"""


def run(folder, prelude=""):
    """Give the kernel's answer, and whether it came from the cache."""
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "1", "NUMBA_CACHE_DIR": str(folder / "cache")}
    command = [sys.executable, "-c", f"{prelude}\nimport caller"]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert not done.stderr
    return tuple(map(int, done.stdout.split()))


def write(folder, *, factor=2):
    (folder / "callee.py").write_text(CALLEE.format(factor=factor, decorator="subroutine"))
    (folder / "caller.py").write_text(CALLER)


def test_an_edit_in_another_file_is_compiled_in(tmp_path):
    write(tmp_path)
    assert [run(tmp_path), run(tmp_path)] == [(2, 0), (2, 1)]
    write(tmp_path, factor=3)
    assert run(tmp_path) == (3, 0)
    assert run(tmp_path, "import callee; callee.OFFSET = 10") == (13, 0)


def test_a_full_disk_or_a_damaged_cache_costs_only_time(tmp_path):
    write(tmp_path)
    full = "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (2000, 2000))"
    assert run(tmp_path, full) == (2, 0)
    damaged = list(tmp_path.rglob("*.nb[ic]"))
    for path in damaged:
        path.write_bytes(path.read_bytes()[:40])
    assert damaged
    assert [run(tmp_path), run(tmp_path)] == [(2, 0), (2, 1)]


AHEAD = """
import os
from likelier.core import compiling_ahead, kernel
from callee import example, scale

os.environ["LIKELIER_THREADS"] = "2"
with compiling_ahead(example):
    kernel(lambda x: x)(1)
print(scale(1), sum(scale.stats.cache_hits.values()))
"""


def test_a_block_that_compiles_has_later_kernels_compiled_meanwhile(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    example = "def example():\n    scale(1)\n"
    (tmp_path / "callee.py").write_text(CALLEE.format(factor=2, decorator="kernel") + example)
    (tmp_path / "caller.py").write_text(AHEAD)
    assert run(tmp_path) == (2, 1)
