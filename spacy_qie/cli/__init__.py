"""The `qie` command. Commands import what they need when they run, so that help is instant."""

import importlib
import pkgutil
import sys

from ..errors import QieError
from .app import app


def main() -> None:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    try:
        app(prog_name="qie")
    except QieError as error:
        sys.exit(f"qie: {error}")
