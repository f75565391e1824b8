import inspect
from dataclasses import asdict, fields

import likelier as lk
from likelier.cli._table_flags import FileFlags, TableFlags
from likelier.tables import ReadOptions, TableOptions


def test_flags_options_and_keywords_are_the_same():
    assert asdict(FileFlags()) == asdict(ReadOptions())
    assert asdict(TableFlags()) | {"needed": ()} == asdict(TableOptions())
    keywords = set(inspect.signature(lk.read_table).parameters) - {"path"}
    assert keywords == {field.name for field in fields(TableFlags)}


def test_a_command_names_the_flag_that_then_settles_the_file(likelier, saved):
    path = saved("day;truth;a;b\n" + "01/02/2024;x;x;y\n02/02/2024;y;y;y\n" * 10)
    command = ("compare", path, "--truth", "truth", "--predictions", "a,b")
    refused = likelier(*command)
    assert (refused.code, refused.out) == (2, "")
    assert "column 'day'" in refused.err
    assert "--date-order dmy or mdy" in refused.err
    assert likelier(*command, "--date-order", "dmy").code == 0
