"""What every package shares: errors, results, progress, charts and safe writing.

Nothing heavy is imported here, because the command's help goes through this package.
"""

from ._charts import ACCENT, MUTED, PALETTE, WARNING, Chart, themed
from ._compute import kernel, thread_count, thread_map
from ._errors import LikelierError, check_fraction, checked_seed, choose
from ._files import replacing, write_text
from ._progress import Listener, listening, step
from ._result import Result, plain
from ._summary import Block, Figure, Section, Table, Widget, format_cell
from ._text import as_text
from ._words import capital, counted, listed, percent

__all__ = [
    "ACCENT",
    "MUTED",
    "PALETTE",
    "WARNING",
    "Block",
    "Chart",
    "Figure",
    "LikelierError",
    "Listener",
    "Result",
    "Section",
    "Table",
    "Widget",
    "as_text",
    "capital",
    "check_fraction",
    "checked_seed",
    "choose",
    "counted",
    "format_cell",
    "kernel",
    "listed",
    "listening",
    "percent",
    "plain",
    "replacing",
    "step",
    "themed",
    "thread_count",
    "thread_map",
    "write_text",
]
