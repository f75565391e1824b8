"""``python -m likelier``."""

import sys

from likelier.cli import main

if __name__ == "__main__":
    sys.exit(main())
