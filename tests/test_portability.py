import re
from pathlib import Path

import likelier as lk


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, as in Debian 12, matches `(x)*+` wrongly. `(?>(x)*)` means the same."""
    sources = Path(lk.__file__).parent.rglob("*.py")
    assert [p.name for p in sources if re.search(r"\)[*+?]\+", p.read_text("utf-8"))] == []
