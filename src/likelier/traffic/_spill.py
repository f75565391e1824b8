"""Putting rows in order of time without holding them all."""

import tempfile
import threading
import weakref
from collections import defaultdict
from collections.abc import Iterator, Sequence

import polars as pl

from likelier.core import LikelierError

from ._span import Span
from ._terms import DAY, SECOND

PART_ROWS = 400_000
_HELD_BYTES = 32 << 20
_FINER = 48


class Spill:
    """Rows filed by ``start`` in buckets of time, in a temporary file that has no name.

    This is the distribution pass of an external sort: a log in any order is read once, and
    comes back in parts of a bounded size, each later than the one before.
    """

    def __init__(self, width: int = DAY) -> None:
        self._width = width
        self._file = tempfile.SpooledTemporaryFile(_HELD_BYTES)  # noqa: SIM115
        self._lock = threading.Lock()
        self._places: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        self._rows: defaultdict[int, int] = defaultdict(int)
        weakref.finalize(self, self._file.close)

    def add(self, rows: pl.DataFrame) -> None:
        """File some rows. Threads may do so at once."""
        buckets = rows.with_columns(bucket=pl.col("start") // self._width)
        pieces = buckets.partition_by("bucket", as_dict=True, include_key=False)
        for (bucket,), piece in pieces.items():
            packed = piece.rechunk().write_ipc(None).getbuffer()
            with self._lock:
                self._places[bucket].append((self._append(packed), len(packed)))
                self._rows[bucket] += len(piece)

    def parts(self, span: Span, columns: Sequence[str]) -> Iterator[tuple[pl.DataFrame, int]]:
        """Yield the rows within a span, each part with the time before which all have come."""
        buckets = sorted(b for b in self._rows if span.start <= b * self._width < span.end)
        waiting: list[int] = []
        count = 0
        for bucket in buckets:
            if waiting and count + self._rows[bucket] > PART_ROWS:
                yield from self._unpack(waiting, count, span, columns)
                waiting, count = [], 0
            waiting.append(bucket)
            count += self._rows[bucket]
        if waiting:
            yield from self._unpack(waiting, count, span, columns)

    def _unpack(
        self, buckets: list[int], count: int, span: Span, columns: Sequence[str]
    ) -> Iterator[tuple[pl.DataFrame, int]]:
        places = [place for bucket in buckets for place in self._places[bucket]]
        pieces = (pl.read_ipc(self._read(*place), columns=list(columns)) for place in places)
        if count <= 2 * PART_ROWS or self._width < _FINER * SECOND:
            yield pl.concat(pieces, rechunk=True), (buckets[-1] + 1) * self._width
            return
        finer = Spill(self._width // _FINER)
        for piece in pieces:
            finer.add(piece)
        yield from finer.parts(span, columns)

    def _append(self, packed: memoryview) -> int:
        try:
            offset = self._file.seek(0, 2)
            self._file.write(packed)
            self._file.flush()
        except OSError as error:
            raise LikelierError(
                f"Cannot write a temporary file in {tempfile.gettempdir()}: {error.strerror}. "
                "Set TMPDIR to a folder with about twice the log's size free."
            ) from error
        return offset

    def _read(self, offset: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(offset)
            return self._file.read(size)
