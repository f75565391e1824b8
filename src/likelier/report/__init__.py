"""Results as one offline HTML file."""

from ._page import write_report

__all__ = ["write_report"]
