"""The errors that users can mend. Each message is one line that says what to do.

A message names a parameter in backticks: `encoding=`, `replace=True`, `table=False`.
The command line shows these as --encoding, --replace and --no-table.
"""


class QieError(Exception):
    """Base class. The command line prints the message without a traceback."""


class InputError(QieError, ValueError):
    """A text, file, pattern or setting cannot be used as given."""


class StorageError(QieError, ValueError):
    """A stored index or pipeline is damaged or has another format version."""


class MissingError(QieError):
    """A file, model, package or pipeline is not there."""
