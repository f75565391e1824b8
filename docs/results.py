"""The classes of what likelier returns. You never need to import or build one."""

from tests.public import classes, exports

_EXPORTED = [thing for _, thing in exports()]
_RESULTS = {kind.__name__: kind for kind in classes() if kind not in _EXPORTED}
globals().update(_RESULTS)
__all__ = sorted(_RESULTS)
