"""Where traffic meets forecasts: incidents, load, channels and what-if.

Names load on first use, so that Erlang's formulas come without the forecasts.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
