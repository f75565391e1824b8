"""Checking ``--save`` before any work is done."""

from pathlib import Path


def check_save(kind: str, save: Path | None) -> None:
    """Refuse a file whose format cannot hold the kind of model that will be fitted."""
    if save is not None:
        from likelier.persistence import check_ending

        check_ending(kind, save)
