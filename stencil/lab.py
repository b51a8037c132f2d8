"""Your tools. Run `python lab.py --help`. This file is complete."""

import gc
import os
import sys

if __name__ == "__main__":
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit("This assignment needs Python 3.10 or newer.")

    # Look in this folder last, or a file of yours named queue.py would replace Python's own.
    folder = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [place for place in sys.path if os.path.realpath(place) != folder] + [folder]

    from importlib.util import module_from_spec, spec_from_file_location
    from pathlib import Path

    # But use the support/ that is here, whatever else is installed under that name. A notebook
    # may have loaded it already.
    spec = spec_from_file_location("support", Path(folder, "support", "__init__.py"))
    if not (spec and spec.loader and os.path.exists(spec.origin or "")):
        sys.exit("support/ is missing. Run lab.py in a complete copy of the handout.")
    if getattr(sys.modules.get("support"), "__file__", None) != spec.origin:
        sys.modules["support"] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules["support"])

    gc.set_threshold(50_000)  # the checks make little garbage, and looking for it takes time
    from support.lab import main

    status = main(Path(folder))
    if "IPython" not in sys.modules:  # which would show an exit as an error
        sys.exit(status)
