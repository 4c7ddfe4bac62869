"""`python -m pyeda` is the `pyeda` command."""

import sys

from pyeda.cli import main

if __name__ == "__main__":
    sys.exit(main())
