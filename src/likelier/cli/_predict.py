"""The ``predict`` command."""

from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import likelier as lk

from ._log_flags import deliver
from ._notes import notes_of
from ._output import Json, guard, is_report
from ._table_flags import DEFAULT_READING, TableFlags


def predict(
    model: Path,
    table: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    target: str | None = None,
    explain: bool = False,
    out: Annotated[Path | None, Parameter(allow_leading_hyphen=True)] = None,
    json: Json = False,
    reading: TableFlags = DEFAULT_READING,
) -> None:
    """Apply a saved model to new rows.

    Columns are matched by name, in any order. Those that the model does not know pass through,
    and a label that it has not seen counts as a gap.

    Args:
        model: A file from the --save of classify, cluster or graph, or a network such as FILE.bif.
        table: The new rows' file, or - for standard input.
        target: The variable that a network predicts. By default, the one that the table lacks.
        explain: Give each column's weight of evidence, in bits.
        out: Write the rows with their predictions (FILE.csv, FILE.parquet, - for standard
            output), or a report (FILE.html).
    """
    from likelier.studies import predict as apply
    from likelier.tables import check_table_ending, write_table

    if out is not None and not is_report(out):
        check_table_ending(out, also=(".html",))
    guard([model, table], [out])
    found = apply(lk.load(model), reading.load(table), target=target, explain=explain)
    writers = [(out, partial(write_table, found.frame))]
    deliver(found, writers, json=json, out=out, account=notes_of(found))
