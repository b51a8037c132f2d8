"""The released name of the archive reader."""

import sys

from support.checks.uploads import listing

sys.modules[__name__] = listing
