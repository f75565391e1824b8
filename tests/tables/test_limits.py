"""Input past a stated limit is refused by a process that may take 2 GB and little CPU time."""

import gzip
import io
import os
import random
import subprocess
import sys
import zipfile

import polars as pl
import pytest

from likelier import LikelierError
from likelier.tables import _limits, encode

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from likelier import LikelierError
from likelier.tables import encode

for path in sys.argv[1:]:
    try:
        print("Read", encode(path).values.shape)
    except LikelierError as error:
        print(error)
"""


def rewritten(book, part, change):
    original = zipfile.ZipFile(io.BytesIO(book))
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as copy:
        for name in original.namelist():
            copy.writestr(name, (change if name == part else bytes)(original.read(name)))
    return file.getvalue()


def oversized(workbook):
    """Yield each file, and what its refusal says."""
    yield b"a," * 2_000_000 + b"a\n", "2,000,001 columns, and the limit is 10,000"
    yield (b'"a",' * 500_000 + b"a\n") * 2, "500,001 columns"
    yield b"".join(b'{"k%d":1}\n' % n for n in range(20_000)), "20,000 columns"
    yield b"a" * 40_000_000, "a line of over 16 MB"
    yield b"a,b\n1,x\n2," + b"x" * 2_000_000 + b"\n3,y\n", "line 3, column 'b' has a cell of"
    yield (b"a " * 2_000_000 + b"a\n") + (b"1 " * 2_000_000 + b"1\n"), "the limit is 1,000,000"
    rows = b"".join(b"%d,1,1,1\n" % n for n in random.Random(0).choices(range(99), k=100_000))
    yield gzip.compress(rows, 1) * 400, "cells, and the limit is 100,000,000"
    yield b"".join(b'{"k%d":1}\n' % (n % 9000) for n in range(50_000)), "limit is 100,000,000"
    ones = pl.repeat(1, 1_000_001, dtype=pl.Int8, eager=True)
    pl.DataFrame({str(n): ones for n in range(100)}).write_parquet(file := io.BytesIO())
    yield file.getvalue(), "100,000,100 cells"
    four_gigabytes = gzip.compress((b"x" * 99_999 + b"\n") * 100) * 400
    yield four_gigabytes, "unpacks to over 300 times its size"
    book = workbook(one=[["a", "b"], [1, 2]])
    yield rewritten(book, "xl/styles.xml", lambda xml: xml + b" " * 70_000_000), "unpacks to over"
    yield workbook(one={0: ["a"] * 5000, 999_999: [1]}), "reaches cell GJH1000000"
    yield b'{"a":' * 200_000 + b"1" + b"}" * 200_000, "starts as JSON, but is not valid"
    labels = b"".join(b"g%d,%d\n" % (n % 10_001, n % 2) for n in range(30_000))
    yield b"group,n\n" + labels, "10,001 different labels, and the limit is 10,000"
    yield b"a,b\n1.5,1\n1e200,2\n", "holds 1e+200, and the limit is 1e+100"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
def test_each_limit_is_a_clear_refusal_under_a_cap_of_2_gb(tmp_path, workbook):
    expected = {}
    for number, (content, message) in enumerate(oversized(workbook)):
        (path := tmp_path / str(number)).write_bytes(content)
        expected[path] = message
    # The cap counts the address space that each thread reserves.
    threads = {"POLARS_MAX_THREADS": "2", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", CAPPED, *expected]
    printed = subprocess.check_output(command, text=True, env=os.environ | threads)
    for line, message in zip(printed.splitlines(), expected.values(), strict=True):
        assert message in line
        assert len(line) < 500


def test_a_table_at_the_limits_is_read(load):
    names = [f"c{n}" for n in range(_limits.MOST_COLUMNS)]
    cells = ["x" * _limits.LONGEST_CELL, *"1" * (len(names) - 1)]
    assert load(f"{','.join(names)}\n{','.join(cells)}\n").frame.shape == (1, len(names))
    states = [f"g{n}" for n in range(_limits.MOST_CATEGORIES)]
    assert len(encode({"group": states * 3}).columns[0].states) == len(states)


def test_a_document_that_must_be_held_whole_has_a_limit(load, workbook, monkeypatch):
    monkeypatch.setattr(_limits, "LARGEST_DOCUMENT", 20)
    for content in ('[{"a":1},{"a":2},{"a":3}]', workbook(one=[["a"], [1]])):
        with pytest.raises(LikelierError, match="the limit for a workbook or a JSON document"):
            load(content)


def test_a_workbook_expands_no_entities(load, workbook):
    def declared(xml):
        entity = b'<!DOCTYPE sst [<!ENTITY e "expanded">]><sst'
        return xml.replace(b"<sst", entity).replace(b"word", b"&e;")

    book = rewritten(workbook(one=[["a", "b"], ["word", 1]]), "xl/sharedStrings.xml", declared)
    with pytest.raises(LikelierError, match="as a workbook"):
        load(book)
