"""Saving and loading models."""

from ._models import load, save

__all__ = ["load", "save"]
