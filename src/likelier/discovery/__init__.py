"""Learning what depends on what: a search over orders, PC and FCI, and how far to trust them."""

from ._clock import within_a_job
from ._discover import discover
from ._knowledge import Knowledge
from ._links import Link
from ._result import Discovery

__all__ = ["Discovery", "Knowledge", "Link", "discover", "within_a_job"]
