"""The groups of a log: which stand alone, what they are called, and what else is known of them."""

import os
from collections.abc import Collection
from dataclasses import dataclass

import polars as pl

from likelier.core import LikelierError, listed, option
from likelier.tables import ReadOptions, labels, load_table, open_source, parse_numbers

from .._options import LogOptions
from .._schema.names import obvious
from .._units import MOST_GRID_CELLS, MOST_GROUPS_APART, NONE, OTHER
from . import _text


@dataclass(frozen=True)
class GroupTable:
    """What is known of the groups before their calls are counted.

    Attributes:
        apart: The groups that are measured on their own, or ``None`` if all are.
        info: Each ``group`` that has a ``label`` or attributes.
    """

    apart: list[str] | None
    info: pl.DataFrame
    notes: tuple[str, ...]

    def table(self, calls: pl.DataFrame) -> pl.DataFrame:
        """Describe each ``group``, given its ``calls``; the busiest comes first."""
        label, group = pl.col("label"), pl.col("group")
        shown = pl.when(label.is_duplicated()).then(pl.format("{} ({})", label, group))
        return (
            calls.join(self.info, on="group", how="left")
            .with_columns(label.fill_null(group))
            .select("group", shown.otherwise(label).alias("label"), pl.exclude("group", "label"))
            .sort("calls", "group", descending=[True, False])
        )


def read_group_info(options: LogOptions) -> tuple[pl.DataFrame, str] | None:
    """Read the table of groups, and name it. A file is read as text: 007 is not 7."""
    table = options.group_info
    if table is None:
        return None
    if not isinstance(table, str | os.PathLike):
        return load_table(table).frame, "the group information"
    source = open_source(
        table, ReadOptions(missing=options.missing, not_missing=options.not_missing)
    )
    batches = list(source.batches(source.names))
    for line, problem, _ in (row for batch in batches for row in batch.ragged.rows()):
        raise LikelierError(f"{source.name}, line {line}, {problem}. Mend or remove that row.")
    return pl.concat(batch.frame for batch in batches), source.name


def find_groups(
    seen: pl.DataFrame, hours: int, given: tuple[pl.DataFrame, str] | None, taken: Collection[str]
) -> GroupTable:
    """Choose the groups to measure apart, and join what the log and the user say of them.

    Args:
        seen: The ``rows`` of each ``group``, perhaps under each ``label`` that the log gives it.
        hours: The length of the log.
        given: The user's table of groups, and its name.
        taken: The names that an attribute cannot have.
    """
    seen = seen.with_columns(pl.col("group").fill_null(NONE))
    sizes = (
        seen.group_by("group").agg(pl.sum("rows")).sort("rows", "group", descending=[True, False])
    )
    most = min(MOST_GROUPS_APART, MOST_GRID_CELLS // hours)
    apart = None
    notes: list[str] = []
    if len(sizes) > most:
        apart = sizes["group"].head(most - 1).to_list()
        notes.append(_text.rare_groups(len(sizes), most - 1, OTHER))
    plain = pl.col("group").str.normalize("NFKC").str.to_lowercase().str.strip_chars_end(". ")
    alike = sizes.head(most).group_by(plain.alias("plain"), maintain_order=True).agg("group")
    if len(alike := alike.filter(pl.col("group").list.len() > 1)):
        notes.append(_text.groups_alike(alike["group"][0].to_list(), len(alike) - 1))
    info = pl.DataFrame(schema={"group": pl.String, "label": pl.String})
    if "label" in seen:
        named = seen.drop_nulls("label").sort("rows", "label", descending=[True, False])
        info = named.unique("group", keep="first").select("group", "label")
    if given is not None:
        joined = _matched(*given, sizes["group"], {*taken, "group", "label"}, notes)
        info = joined.join(info, on="group", how="full", coalesce=True, suffix=" in the log")
        info = info.with_columns(pl.coalesce("label", "label in the log")).drop("label in the log")
    return GroupTable(apart, info, tuple(notes))


def _matched(
    table: pl.DataFrame, name: str, groups: pl.Series, taken: Collection[str], notes: list[str]
) -> pl.DataFrame:
    """Key a table by the column that holds most of the log's groups."""
    hits = {column.name: groups.is_in(labels(column).implode()).sum() for column in table}
    key = max([*obvious("group", table.columns), *table.columns], key=hits.__getitem__)
    if not hits[key]:
        raise LikelierError(
            f"No column of {name} holds the log's groups, such as "
            f"{listed(map(repr, groups.head(3)))}. Give it one, or check {option('group')}."
        )
    label = next((column for column in obvious("label", table.columns) if column != key), None)
    attributes = [
        _attribute(column).alias(f"group {column.name}" if column.name in taken else column.name)
        for column in table.drop(key, *filter(None, [label]))
    ]
    shown = labels(table[label]) if label else pl.Series(dtype=pl.String).clear(len(table))
    info = pl.DataFrame([labels(table[key]).alias("group"), shown.alias("label"), *attributes])
    info = info.filter(pl.col("group").is_in(groups.implode())).unique(maintain_order=True)
    if len(twice := info.filter(pl.col("group").is_duplicated())):
        raise LikelierError(
            f"{name} describes group {twice['group'][0]!r} twice, in different ways. Keep one row."
        )
    lacking = len(groups) - len(info) - (NONE in groups)
    notes.append(_text.groups_matched(key, name, lacking))
    return info


def _attribute(column: pl.Series) -> pl.Series:
    """Take text as numbers, unless it is or looks like codes."""
    if column.dtype != pl.String or column.str.contains(r"^0\d").any():
        return column
    numbers = parse_numbers(column)
    if numbers.count() < column.count() or not numbers.count():
        return column
    whole = numbers.cast(pl.Int64, strict=False)
    return whole if whole.eq_missing(numbers).all() else numbers
