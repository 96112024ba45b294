"""Options and helpers that several commands share."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..errors import MissingError
from ..files.opener import Progress, readable

InputKind = Literal["text", "jsonl", "csv", "tsv"]

Inputs = Annotated[
    list[str],
    typer.Argument(metavar="FILE...", help="Files or folders; - is standard input."),
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="Write to this file instead of standard output."),
]
Encoding = Annotated[
    str | None,
    typer.Option("--encoding", help="The input's encoding, such as gb18030. Detected if left out."),
]
Field = Annotated[
    str,
    typer.Option(
        "--field",
        "--column",
        callback=readable,
        help="The JSONL field or CSV column that holds the text.",
    ),
]
Model = Annotated[
    str,
    typer.Option("--model", "-m", help="The name of an installed pipeline, or its folder."),
]
InputFormat = Annotated[
    InputKind | None,
    typer.Option("--input-format", help="For standard input, or where the suffix misleads."),
]
Processes = Annotated[
    int,
    typer.Option(
        "--processes", "--n-process", "-n", min=1, max=256, help="How many processes to work on."
    ),
]
Mode = Annotated[str | None, typer.Option("--mode", help="trained, lattice or greedy.")]
Words = Annotated[
    str | None,
    typer.Option("--words", metavar="FILE", help="A list of your own words, each to be one token."),
]
Learn = Annotated[
    bool, typer.Option("--learn", help="First find the input's own names and terms, and add them.")
]
ListEncoding = Annotated[
    str | None, typer.Option("--list-encoding", help="The word lists' encoding, if not detected.")
]


@contextlib.contextmanager
def needs_extra(name: str) -> Iterator[None]:
    """Around the imports of a command that the base install cannot run."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingError(f"This needs {error.name}: pip install 'spacy-qie[{name}]'.") from None


@contextlib.contextmanager
def reading_progress(files: Sequence[str], *, show: bool = True) -> Iterator[Progress]:
    """The readers' `progress` callback, drawn as a bar if standard error is a terminal."""
    from tqdm import tqdm

    sizes = [Path(file).stat().st_size if Path(file).is_file() else None for file in files]
    total = None if None in sizes else sum(filter(None, sizes))
    disable = None if show else True
    with tqdm(total=total, unit="B", unit_scale=True, disable=disable, leave=False) as bar:
        yield bar.update
