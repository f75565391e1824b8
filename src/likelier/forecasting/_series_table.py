"""Many forecasts side by side, a row for each."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from likelier.core import Table

from . import _text
from ._backtest.scores import MODEL, Backtest
from ._forecast import Forecast


def series_table(
    series: Mapping[str, Forecast], trials: Mapping[str, Backtest], *, levels: bool
) -> tuple[Table, list[str]]:
    """Tabulate each series' total, change, peak and miss; and say which changes are clear."""
    first = next(iter(series.values()))
    grid, earlier = first._series.grid, first._earlier(first._period)
    rows: list[tuple[Any, ...]] = []
    clear: dict[str, float] = {}
    for key, one in series.items():
        (at, peak), tried, before = one._peak(), trials.get(key), one._earlier(first._period)
        figure, change = one._figure(levels=levels), None
        if before and earlier and before.when == earlier.when:
            change = figure.mean / before.value - 1
            clear |= {} if figure.low <= before.value <= figure.high else {key: change}
        when = one._series.grid.column(one.times)[at] if peak.mean else None
        rows.append((key, *figure, change, when, peak.mean, tried and tried._share(MODEL)))
    smallest = next((row[1:4] for row in reversed(rows) if any(row[1:4])), [0])
    formats = {
        "Series": "",
        **dict.fromkeys(
            ("Average" if levels else "Total", "Low (95%)", "High (95%)"),
            first._spec(np.array(smallest)),
        ),
        "Change": "+z.0%",
        f"Highest {grid.noun}": grid.format,
        "Expected then": first._spec(np.array([row[6] for row in rows])),
        "Usual miss": ".0%",
    }
    used = [at for at in range(len(formats)) if any(row[at] is not None for row in rows)]
    caption = f"The change is against {earlier.when}. " if earlier else ""
    caption += f"The usual miss is that of one {grid.noun} in trials on the past." * (7 in used)
    columns, cells = [list(formats)[at] for at in used], [[row[at] for at in used] for row in rows]
    table = Table("Series", columns, cells, formats, caption.strip(), lead=True)
    ranked = dict(sorted(clear.items(), key=lambda item: -abs(item[1])))
    return table, [_text.many_changes(ranked, earlier.when)] if earlier else []
