import errno

import pytest

from likelier.core import LikelierError, replacing, write_text


def write_then_fail(path, failure):
    with replacing(path) as draft:
        draft.write_text("half")
        raise failure


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space"), LikelierError)],
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, failure, raised):
    path = tmp_path / "report.html"
    path.write_text("old")
    with pytest.raises(raised):
        write_then_fail(path, failure)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(path.name, "old")]


def test_a_private_file_stays_private_when_replaced(tmp_path):
    path = tmp_path / "model.json"
    path.touch(mode=0o600)
    write_text(path, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_folder_is_never_replaced(tmp_path):
    with pytest.raises(LikelierError, match="not a file"):
        write_text(tmp_path, "text")
