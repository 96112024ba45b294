"""The `qie` command. Commands import what they need when they run, so that help is instant."""

import atexit
import gc
import importlib
import io
import logging
import os
import pkgutil
import re
import signal
import sys

from ..errors import QieError
from .app import app


def main(arguments: list[str] | None = None) -> None:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    # Unwind when told to stop, so that unfinished outputs are removed.
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    atexit.register(gc.freeze)  # which spares a last search for garbage
    logging.getLogger("spacy_qie").addFilter(_name_options)
    try:
        app(arguments, prog_name="qie")
    except QieError as error:
        sys.exit(f"qie: {_with_options(str(error))}")
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        sys.exit(f"qie: {place}{error.strerror or error}")
    except MemoryError:
        sys.exit("qie: There is not enough memory: split the input or its longest text.")
    finally:
        signal.signal(signal.SIGTERM, previous)


def _name_options(record: logging.LogRecord) -> bool:
    record.msg, record.args = _with_options(record.getMessage()), ()
    return True


def _with_options(message: str) -> str:
    """Each parameter that an error names, as the option that sets it."""
    return re.sub(
        r"`([a-z_]+)=(True|False)?`",
        lambda name: ("--no-" if name[2] == "False" else "--") + name[1].replace("_", "-"),
        message,
    )
