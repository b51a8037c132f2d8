"""Your tools. Run `python lab.py --help`. This file is complete."""

import gc
import sys
from pathlib import Path

if __name__ == "__main__":
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit("This assignment needs Python 3.10 or newer.")

    gc.disable()  # this process is short-lived, and your code runs in another

    from support.lab import main

    status = main(Path(__file__).resolve().parent)
    gc.freeze()  # which spares a last collection on the way out
    sys.exit(status)
