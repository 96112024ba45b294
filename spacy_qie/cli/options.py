"""Options and helpers that several commands share."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ..corpus.opener import Progress, readable
from ..errors import InputError, MissingError, QieError, StorageError

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_MODEL = "zh_qie"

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
ListEncoding = Annotated[
    str | None, typer.Option("--list-encoding", help="The word lists' encoding, if not detected.")
]


def load_tokenizer(
    model: str = DEFAULT_MODEL,
    *,
    mode: str | None = None,
    words: str | None = None,
    list_encoding: str | None = None,
) -> "Language":
    """The pipeline with our tokenizer and without our components."""
    from ..pipeline.installed import COMPONENTS

    config = {"nlp": {"tokenizer": {"mode": mode}}} if mode else {}
    nlp = load_pipeline(model, config=config, exclude=COMPONENTS)
    _our_tokenizer(nlp)
    add_lists(nlp, words, None, list_encoding)
    return nlp


def add_lists(
    nlp: "Language", words: str | None, expressions: str | None, encoding: str | None
) -> None:
    """Teach `nlp` the user's word list and expressions."""
    from ..formats.spans import detector_of

    try:
        if words:
            _our_tokenizer(nlp).add_words_from(words, encoding=encoding)
        if expressions:
            detector_of(nlp).add_file(expressions, encoding=encoding)
    except InputError as error:
        raise InputError(str(error).replace("--encoding", "--list-encoding")) from None


def _our_tokenizer(nlp: "Language") -> Any:
    if not hasattr(nlp.tokenizer, "cut"):
        raise InputError("This pipeline does not have spacy-qie's tokenizer: check --model.")
    return nlp.tokenizer


def load_pipeline(model: str = DEFAULT_MODEL, **settings: Any) -> "Language":
    """`spacy.load`, with one line that says what to do if it fails."""
    import spacy

    if not spacy.util.is_package(model) and not (Path(model) / "config.cfg").is_file():
        if model == DEFAULT_MODEL:
            raise MissingError(
                "The pipeline zh_qie is not installed: run `pip install ./packages/zh_qie` "
                "in a checkout of spacy-qie, or name another pipeline with --model."
            )
        raise MissingError(
            f"{model} is neither an installed pipeline nor a folder with a config.cfg: "
            "check --model."
        )
    try:
        return spacy.load(model, **settings)
    except QieError:
        raise
    except (OSError, ValueError, AttributeError) as error:
        reason = " ".join(str(error).split())[:200]
        raise StorageError(
            f"The pipeline {model} does not load ({reason}): install or train it again."
        ) from None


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
