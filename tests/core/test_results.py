import json
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import polars as pl
import pytest

from likelier.core import LikelierError, Result, Section, Table, choose, thread_map


@dataclass(frozen=True, eq=False, repr=False)
class Shares(Result):
    label: str
    values: np.ndarray
    frame: pl.DataFrame
    _hidden: int = 0

    def summary(self):
        table = Table(
            "Shares", ("Label", "Share"), [(self.label, 0.5)], {"Share": ".0%"}, bars="Share"
        )
        return Section("Title", [f"{self.label} leads."], [table], self.notes)


def shares(label):
    frame = pl.DataFrame({"at": [datetime(2024, 1, 2, 3)]})
    return Shares(label, np.array([1.0, np.nan]), frame, notes=("A guess.",))


def test_a_result_is_strict_json_without_its_private_fields():
    assert json.loads(json.dumps(shares("a").to_dict(), allow_nan=False)) == {
        "label": "a",
        "values": [1.0, None],
        "frame": [{"at": "2024-01-02T03:00:00"}],
        "notes": ["A guess."],
    }


def test_text_shows_findings_bars_and_notes():
    text = str(shares("Rain"))
    assert "- Rain leads." in text
    assert "Rain     50%  " + "█" * 12 + "\n" in text
    assert text.endswith("Note: A guess.")


def test_labels_stay_text_in_a_terminal_and_a_notebook():
    result = shares("<b>\x1b[2J")
    assert "\x1b" not in str(result)
    assert "<b>" not in result._repr_html_()
    assert "&lt;b&gt;" in result._repr_html_()


def test_an_unknown_name_gets_a_hint_and_the_choices():
    with pytest.raises(LikelierError, match=r"Did you mean 'time'\? Choose from 'time' or 'group'"):
        choose("tmie", ["time", "group"], "column")


@pytest.mark.parametrize("threads", ["1", "3"])
def test_a_map_keeps_its_order_even_when_nested(monkeypatch, threads):
    monkeypatch.setenv("LIKELIER_THREADS", threads)
    sums = thread_map(lambda n: sum(thread_map(abs, range(-n, 0))), range(6), title="Adding")
    assert sums == [0, 1, 3, 6, 10, 15]
