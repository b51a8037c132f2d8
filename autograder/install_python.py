"""Installs a Python from conda-forge, and touches nothing outside its folder.

    python3 -I autograder/install_python.py ">=3.10,<3.16" FOLDER

It takes the newest stable release that fits. setup.sh and .ci/run call it before any of our
libraries is there, so it imports none of them.
"""

import asyncio
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

CLIENT = "py-rattler==0.30.0"  # the conda project's own installer


def fetch_client(scratch: Path) -> None:
    """Make the client importable, without adding it to the Python that runs this."""
    venv.create(scratch / "pip", with_pip=True, symlinks=True)
    pip = [str(scratch / "pip/bin/python"), "-m", "pip", "install", "--quiet", "--no-compile"]
    subprocess.run([*pip, "--target", str(scratch / "client"), CLIENT], check=True)
    sys.path.append(str(scratch / "client"))


async def install(versions: str, folder: Path, cache: Path) -> None:
    import rattler

    packages = await rattler.solve(
        ["conda-forge"],
        [f"python {versions}"],
        rattler.Gateway(cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, folder, cache / "packages", show_progress=False)


def main(versions: str, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        fetch_client(Path(scratch))
        asyncio.run(install(versions, folder, Path(scratch)))
    # The package has no usable bytecode, and a worker, which may write none, would compile the
    # standard library each time it starts.
    compile_all = [str(folder / "bin/python"), "-I", "-m", "compileall", "-qq", "-j0"]
    subprocess.run([*compile_all, str(folder / "lib")], check=False)  # some is meant not to compile


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]).resolve())
