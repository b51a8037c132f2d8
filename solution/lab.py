"""Your tools. Run `python lab.py --help`. This file is complete."""

import sys
from pathlib import Path

if __name__ == "__main__":
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit("This assignment needs Python 3.10 or newer.")

    from support.lab import main

    sys.exit(main(Path(__file__).resolve().parent))
