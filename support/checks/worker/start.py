"""The script that starts a worker where there is no sandbox.

The folder that holds `support` holds the student's files too, and one of them may be named like a
module of Python's own. So `support` is loaded by its path, and that folder stays off `sys.path`.
"""

import gc
import os
import sys

if __name__ == "__main__":
    here = os.path.dirname(os.path.realpath(__file__))
    package = os.path.dirname(os.path.dirname(here))
    unsafe = {here, os.path.realpath(".")}
    if os.path.exists(os.path.join(package, "course.json")):  # a handout, not an installed copy
        unsafe.add(os.path.dirname(package))
    sys.path[:] = [place for place in sys.path if os.path.realpath(place) not in unsafe]
    gc.disable()  # our own imports make no garbage worth the time

    from importlib.util import module_from_spec, spec_from_file_location

    spec = spec_from_file_location("support", os.path.join(package, "__init__.py"))
    assert spec and spec.loader
    sys.modules["support"] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules["support"])

    from support.checks.worker.serve import main

    gc.freeze()
    gc.enable()
    main()
