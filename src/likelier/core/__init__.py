"""What every package shares: errors, results, progress, charts and safe writing.

Nothing heavy is imported here, because the command's help goes through this package.
"""

from ._charts import ACCENT, MUTED, PALETTE, WARNING, Chart, themed
from ._errors import LikelierError, check_fraction, checked_seed, choose
from ._files import check_writable, replacing, write_text
from ._forks import check_not_forked
from ._kernels.ahead import compiling_ahead
from ._kernels.decorators import kernel, lean_kernel, subroutine
from ._options import as_command, in_command, option
from ._progress import Listener, listening, step
from ._result import Result, plain
from ._sentence import Sentence, alert, headline, sentence
from ._summary import Block, Figure, Section, Stat, Table, Widget, format_cell
from ._terminal import as_text
from ._threads import thread_count, thread_map
from ._words import DAY, capital, counted, dates, day, listed, moment, percent, rounded

__all__ = [
    "ACCENT",
    "DAY",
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
    "Sentence",
    "Stat",
    "Table",
    "Widget",
    "alert",
    "as_command",
    "as_text",
    "capital",
    "check_fraction",
    "check_not_forked",
    "check_writable",
    "checked_seed",
    "choose",
    "compiling_ahead",
    "counted",
    "dates",
    "day",
    "format_cell",
    "headline",
    "in_command",
    "kernel",
    "lean_kernel",
    "listed",
    "listening",
    "moment",
    "option",
    "percent",
    "plain",
    "replacing",
    "rounded",
    "sentence",
    "step",
    "subroutine",
    "themed",
    "thread_count",
    "thread_map",
    "write_text",
]
