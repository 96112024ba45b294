"""Marking an index's multiword expressions in running text, as IdiomSearch does."""

from collections.abc import Callable, Iterable

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..corpus.association import require_range
from ..corpus.index import CorpusIndex
from ..errors import InputError, MissingError
from ..expressions.matcher import MultiwordMatcher
from ..files.opener import StrPath
from ..files.parts import Sources, StoredAsFiles
from .insides import set_spans
from .word_reader import UNSPACED_LANGUAGES

LIMIT = 200_000
FILE = "expressions.npz"
_KNOWN_TOKENS = 100_000


class MultiwordMarker(StoredAsFiles):
    """Labels spans STRONG, SIGNIFICANT or WEAK. Once it has its expressions it needs no index."""

    FILES = (FILE,)

    def __init__(self, spans_key: str, min_cpr: float, min_frequency: int) -> None:
        if not 0 <= min_cpr <= 1:
            raise InputError(f"min_cpr is {min_cpr}: choose a number from 0 to 1.")
        self.spans_key, self.min_cpr, self.min_frequency = spans_key, min_cpr, min_frequency
        self.matcher: MultiwordMatcher | None = None
        self._known: dict[int, str] = {}
        _add_extensions()

    def use_index(self, index: StrPath | CorpusIndex, *, limit: int = LIMIT) -> None:
        """Take the index's `limit` most frequent expressions that meet the settings."""
        require_range("The limit", limit, 1, 10**9)
        index = index if isinstance(index, CorpusIndex) else CorpusIndex.from_disk(index)
        self._use(MultiwordMatcher.from_index(index, self.min_cpr, self.min_frequency, limit))

    def initialize(
        self,
        get_examples: Callable[[], Iterable[object]] | None = None,
        *,
        nlp: Language | None = None,
        index: str | None = None,
        limit: int = LIMIT,
    ) -> None:
        if index:
            self.use_index(index, limit=limit)

    def __call__(self, doc: Doc) -> Doc:
        if self.matcher is None:
            raise MissingError("qie_multiword has no expressions: call its use_index(folder).")
        numbers, keys = self._keys(doc, self.matcher)
        _add_extensions()  # a spawned process gets this object without running __init__
        spans = []
        for start, end, counts in self.matcher.find(keys, self.min_cpr, self.min_frequency):
            span = Span(doc, numbers[start], numbers[end - 1] + 1, (counts.strength or "").upper())
            span._.association, span._.corpus_frequency = counts.score, counts.frequency
            spans.append(span)
        set_spans(doc, self.spans_key, spans)
        return doc

    def _keys(self, doc: Doc, matcher: MultiwordMatcher) -> tuple[list[int], list[str]]:
        """The numbers and keys of the tokens, less the white space that an index skips too."""
        known = self._known = self._known if len(self._known) < _KNOWN_TOKENS else {}
        orths = doc.to_array("ORTH").tolist()
        for orth in set(orths).difference(known):
            known[orth] = matcher.key(doc.vocab.strings[orth])
        keys = [known[orth] for orth in orths]
        if not matcher.separator:  # among characters, a space is a position
            numbers = sorted([*range(len(doc)), *doc.to_array("SPACY").nonzero()[0].tolist()])
            return numbers, [
                " " if k and numbers[k - 1] == n else keys[n] for k, n in enumerate(numbers)
            ]
        breaks = 1 if doc.lang_ in UNSPACED_LANGUAGES else 2
        numbers = [
            n for n, key in enumerate(keys) if not key.isspace() or key.count("\n") >= breaks
        ]
        return numbers, [keys[n] for n in numbers]

    def _use(self, matcher: MultiwordMatcher | None) -> None:
        self.matcher, self._known = matcher, {}

    def _files(self) -> dict[str, bytes]:
        return {FILE: self.matcher.to_bytes() if self.matcher else b""}

    def _load(self, sources: Sources) -> None:
        source = sources[FILE]
        data = source if isinstance(source, bytes) else source.read_bytes()
        self._use(MultiwordMatcher.load(data) if data else None)


def _add_extensions() -> None:
    for name in ("association", "corpus_frequency"):
        if not Span.has_extension(name):
            Span.set_extension(name, default=None)
