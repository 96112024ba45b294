"""A place for compiled kernels where Numba finds none, as in a read-only container."""

import atexit
import os
import shutil
import sys
import tempfile
from pathlib import Path


def ensure_kernel_cache() -> None:
    """Numba refuses to load a cached kernel unless it can write beside it or under the home."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~")  # noqa: PTH111
    places = Path(__file__).parent, home
    if "NUMBA_CACHE_DIR" in os.environ or any(os.access(place, os.W_OK) for place in places):
        return
    # A private folder, since whoever can write to the cache can run code in this process.
    folder = os.environ["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(prefix="spacy-qie-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    if numba := sys.modules.get("numba"):
        numba.config.reload_config()
