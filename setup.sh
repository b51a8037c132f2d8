#!/usr/bin/env bash
# In a checkout: make .venv, with the searchlab command and the development tools.
# On Gradescope, where run_autograder stands beside this file: prepare the image.
# PYTHON chooses the interpreter (3.10 to 3.13).
set -euo pipefail
cd "$(dirname "$0")"
umask 022  # the unprivileged worker has to read the libraries
python=${PYTHON:-python3}

if [ -f run_autograder ]; then
    if ! "$python" -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
        export DEBIAN_FRONTEND=noninteractive
        apt-get update
        apt-get install -y --no-install-recommends ca-certificates libseccomp2 python3 python3-venv
    fi
    # Outside source/, which is closed to student code.
    "$python" -m venv ../venv
    ../venv/bin/python -m pip install --quiet -r requirements.txt
    ../venv/bin/python -m compileall -q support autograder
    chmod go-rwx .
else
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
        echo "searchlab needs Python 3.10 to 3.13. Try: PYTHON=python3.12 ./setup.sh" >&2
        exit 1
    fi
    "$python" -m venv .venv
    .venv/bin/python -m pip install --quiet -r requirements.txt -e '.[dev]'
    .venv/bin/python -m compileall -q support autograder
fi
