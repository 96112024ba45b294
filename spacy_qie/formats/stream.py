"""Running a job over a command's records, in order and in flat memory."""

import contextlib
import itertools
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from ..analysis import Analysis
from ..analyzer import Analyzer
from ..files.opener import line_error
from ..files.pipelines import COMPONENTS
from ..files.records import Record
from ..processes import in_processes
from ..workers import BATCH_SIZE, batched, in_threads
from .spans import Pipeline, analyses, detector_of

if TYPE_CHECKING:
    from spacy.language import Language

T = TypeVar("T")
Job = Callable[[Any, list[Record]], list[T]]

MAX_CHARACTERS = 10_000_000
_FIELDS_COST = 200  # in characters, since a record's fields may hold far more than its text
ZONE_WORDS = 100_000


@dataclass
class Texts:
    """The records of a command's input. They can be read once."""

    files: list[str]
    records: Iterable[Record]
    processes: int = 1
    batch_characters: int = BATCH_SIZE
    read_again: Callable[[], Iterable[Record]] | None = None
    cleanup: contextlib.ExitStack = field(default_factory=contextlib.ExitStack)

    @property
    def has_many_files(self) -> bool:
        return len(self.files) > 1

    def run(self, pipeline: Pipeline, job: Job[T]) -> Iterator[T]:
        """All that `job` returns for each batch. Its results must be picklable and hold no Doc."""
        return self.cleanup.enter_context(contextlib.closing(self._run(pipeline, job)))

    def convert(self, pipeline: Pipeline, convert: Callable[[Analysis, Record], T]) -> Iterator[T]:
        if isinstance(pipeline, Analyzer):
            detector_of(pipeline)
        return self.run(pipeline, partial(_convert_each, convert))

    def _run(self, pipeline: Pipeline, job: Job[T]) -> Generator[T, None, None]:
        batches = batched(self.records, self.batch_characters, _cost)
        if not isinstance(pipeline, Analyzer):
            prepare(pipeline)
            start: Any = partial(_InMemoryZone, job, pipeline)
        else:
            start = partial(contextlib.nullcontext, partial(job, pipeline))
        # Kernels release the GIL, but spaCy does not.
        helpers = 2 if isinstance(pipeline, Analyzer) and self.batch_characters else 0
        with start() as work:
            # The first batch loads the kernels for all processes, and a small input needs none.
            here = itertools.islice(batches, 1 if self.processes > 1 else None)
            yield from itertools.chain.from_iterable(in_threads(work, here, helpers))
        if self.processes > 1:
            # nlp.pipe(n_process=…) would send every Doc back, which costs more than making it.
            columns = (tuple(zip(*batch, strict=True)) for batch in batches)
            yield from in_processes(start, _as_records, columns, self.processes)


def is_plain(nlp: "Language") -> bool:
    """Whether the pipeline has only our components, which need nothing of a token but its text."""
    return set(nlp.pipe_names) <= set(COMPONENTS)


def prepare(nlp: "Language") -> None:
    """Set up a pipeline that only a command will use."""
    from ..pipeline.insides import lexeme_getters

    nlp.max_length = MAX_CHARACTERS
    if is_plain(nlp):  # computing like_num, shape and the rest is most of a new word's cost
        lexeme_getters(nlp.vocab).clear()


def check_length(record: Record) -> None:
    if len(record.text) > MAX_CHARACTERS:
        problem = f"the text is over {MAX_CHARACTERS:,} characters long. Split it."
        raise line_error(record.path, record.line, problem)


def _cost(record: Record) -> int:
    check_length(record)
    return len(record.text) + (_FIELDS_COST if record.fields else 0)


def _as_records(columns: Iterable[Iterable[Any]]) -> list[Record]:
    """A batch travels as columns, since pickling named tuples is slow."""
    return list(map(Record, *columns))


def _convert_each(
    convert: Callable[[Analysis, Record], T], pipeline: Pipeline, batch: list[Record]
) -> list[T]:
    return list(map(convert, analyses(pipeline, [record.text for record in batch]), batch))


class _InMemoryZone:
    """Runs a job in a memory zone, which it renews when the vocabulary has grown large.

    A zone for each batch would spend most of the time making the common words' lexemes again.
    """

    def __init__(self, job: Job[Any], nlp: "Language") -> None:
        self.job, self.nlp = job, nlp
        self.zone = contextlib.ExitStack()

    def __enter__(self) -> "_InMemoryZone":
        self._renew()
        return self

    def __exit__(self, *error: object) -> None:
        self.zone.close()

    def __call__(self, batch: list[Record]) -> list[Any]:
        if len(self.nlp.vocab) > self.limit:
            self._renew()
        return self.job(self.nlp, batch)

    def _renew(self) -> None:
        self.zone.close()
        self.zone.enter_context(self.nlp.memory_zone())
        self.limit = len(self.nlp.vocab) + ZONE_WORDS
