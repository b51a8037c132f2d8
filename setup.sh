#!/usr/bin/env bash
# In a checkout: make .venv, with the searchlab command and the development tools.
# On Gradescope, where run_autograder stands beside this file: prepare the image.
# PYTHON chooses the interpreter. Without it a checkout uses python3, and the image gets the
# version that the handout promises, beside the system's own.
set -euo pipefail
cd "$(dirname "$0")"
umask 022  # the unprivileged worker has to read the libraries
minor=$(sed -n 's/^GRADING_PYTHON = (3, \([0-9]*\)).*/\1/p' support/course.py)

version_of() { "$1" -c 'import sys; print("%d.%d" % sys.version_info[:2])'; }

stop() { echo "$*" >&2; exit 1; }

too_old() {  # INTERPRETER, which need not be there
    command -v "$1" >/dev/null && ! "$1" -c 'import sys; sys.exit(sys.version_info < (3, 10))'
}

# Debian and Ubuntu leave pip out of their Python. Any user may download their package of it.
add_debians_pip() (  # INTERPRETER
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cd "$scratch" && apt-get download -qq python3-pip-whl && dpkg -x ./*.deb . || exit
    wheel=$(echo "$scratch"/usr/share/python-wheels/pip-*.whl)
    "$1" "$wheel/pip" install --quiet --no-index "$wheel"
)

make_venv() {  # INTERPRETER FOLDER [MORE FOR PIP...]
    if ! command -v "$1" >/dev/null || too_old "$1"; then
        stop "searchlab needs Python 3.10 to 3.$minor, and $1 is older or missing." \
            "Install one, and name it, as in: PYTHON=python3.$minor ./setup.sh"
    fi
    # venv would keep an old folder's interpreter.
    [ "$(version_of "$2/bin/python" 2>/dev/null)" = "$(version_of "$1")" ] || rm -rf "$2"
    if "$1" -c 'import ensurepip' 2>/dev/null; then
        "$1" -m venv "$2"
    else
        "$1" -m venv --without-pip "$2"
        [ -x "$2/bin/pip" ] || add_debians_pip "$2/bin/python" ||
            stop "$1 has no pip. As root, run: apt-get update && apt-get install python3-venv"
    fi
    "$2/bin/python" -m pip install --quiet -r requirements.txt "${@:3}"
    "$2/bin/python" -m compileall -q support autograder
}

refuse_old_image() {  # INTERPRETER
    if too_old "$1"; then
        stop "This image has Python $(version_of "$1"), and the grader needs 3.10 or newer." \
            "Under Configure Autograder, choose the Ubuntu 22.04 base image, and build again."
    fi
}

prepare_image() {
    local python=${PYTHON:-python3} root=${PWD%/*}
    refuse_old_image "$python"
    if ! "$python" -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
        export DEBIAN_FRONTEND=noninteractive
        apt-get update
        apt-get install -y --no-install-recommends ca-certificates libseccomp2 python3 python3-venv
        refuse_old_image "$python"  # which the image may have lacked until now
    fi
    # Both go outside source/, which is closed to student code.
    if [ -z "${PYTHON:-}" ] && [ "$(version_of python3)" != "3.$minor" ]; then
        python3 -I autograder/install_python.py ">=3.10,<3.$((minor + 1))" "$root/python" &&
            python=$root/python/bin/python
    fi
    make_venv "$python" "$root/venv"
    chmod go-rwx .

    local installed
    installed=$(version_of "$root/venv/bin/python")
    if [ "${installed#3.}" -lt "$minor" ]; then
        cat >&2 <<END
WARNING: this grader will run Python $installed, not the 3.$minor that the handout promises.
Code that needs a newer Python will pass on a student's computer and fail here.
Unless you set PYTHON, conda-forge could not be reached or lacks 3.$minor: build the image again
later, or tell the students that Python $installed grades their work.
END
    else
        echo "This grader will run Python $installed."
    fi
}

if [ -f run_autograder ]; then
    prepare_image
else
    make_venv "${PYTHON:-python3}" "$PWD/.venv" -e '.[dev]'
fi
