"""A result's notes alone, for when its table takes the place of its summary."""

from likelier.core import Result, Section


class _Notes(Result):
    def summary(self) -> Section:
        return Section("Guesses and warnings", notes=self.notes)


def notes_of(result: Result) -> Result | None:
    """Keep only a result's notes, if it has any."""
    return _Notes(notes=result.notes) if result.notes else None
