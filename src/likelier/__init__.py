"""What depends on what, which kinds there are, what comes next, and how far to trust it.

Start with :func:`study` for a call log, or :func:`explore` for a table. Every result prints as
text, and :func:`write_report` turns it into one HTML file.

Example:
    >>> import likelier as lk
    >>> found = lk.error_interval(12, 40)  # 12 errors in 40 test rows
    >>> print(f"{found.estimate:.0%}, from {found.low:.0%} to {found.high:.0%}")
    30%, from 18% to 45%
"""

import lazy_loader

# The public names are listed in __init__.pyi, and each is imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
