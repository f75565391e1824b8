"""Whole jobs, composed of the packages below: the traffic study and the look at a table."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
