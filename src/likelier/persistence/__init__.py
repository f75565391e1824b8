"""Saving and loading models."""

from ._models import check_ending, load, save

__all__ = ["check_ending", "load", "save"]
