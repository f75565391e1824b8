"""What depends on what, which kinds there are, what comes next, and how far to trust it.

The public names are listed in ``__init__.pyi``. Each is imported on first use, so importing
the package costs next to nothing.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
