"""The detector: its data, the user's changes to it, and its three steps in a row."""

import threading
from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from ..errors import InputError
from ..files.parts import Sources, StoredAsFiles
from ..files.pipelines import DEFAULT_PIPELINE, DETECTOR, component_folder
from ..kernels.key_table import NO_ROW
from ..lexicon.changes import read_changes
from ..lexicon.entries import LABELS, MATCHES, NONE, Entry, Lexicon, check_expression
from ..lexicon.spellings import Script
from ..text.batch import Batch
from ..text.folding import Folding
from .evidence import Evidence
from .lookup import Lookup
from .network import Network
from .propose import propose
from .records import Settings
from .score import score
from .select import select

_CHANGING = threading.RLock()


class Match(NamedTuple):
    """An expression in a text."""

    text: str
    start: int
    end: int
    label: str
    canonical: str
    match: str
    confidence: float


class Detector(StoredAsFiles):
    """Until it is trained or loaded, it takes the data of the installed zh_qie."""

    FILES = ("lexicon.npz", "evidence.npz", "model.npz")

    def __init__(self, settings: Settings, labels: Iterable[str] = LABELS[:NONE]) -> None:
        threshold, misspellings, unseen, idiom_threshold = settings
        for value in (threshold, idiom_threshold):
            if not 0 <= value <= 1:
                raise InputError(f"A threshold lies between 0 and 1, unlike {value}.")
        self._labels = tuple(labels)
        if unknown := sorted(set(self._labels) - set(LABELS[:NONE])):
            raise InputError(f"There is no label {unknown[0]!r}: use {', '.join(LABELS[:NONE])}.")
        self._settings = Settings(float(threshold), misspellings, unseen, float(idiom_threshold))
        self._lookup: Lookup | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        return self._labels

    @property
    def threshold(self) -> float:
        return self._settings.threshold

    @property
    def data(self) -> Lookup:
        if self._lookup is None:
            with _CHANGING:
                if self._lookup is None:
                    self.from_disk(component_folder(DEFAULT_PIPELINE, DETECTOR))
        return cast(Lookup, self._lookup)

    @property
    def folding(self) -> Folding:
        return self.data.evidence.alphabet.folding

    def find(self, batch: Batch) -> dict[int, list[Match]]:
        """The expressions of each text that has some. Their edges become cuts on the sheet."""
        sheet, data, settings = batch.sheet, self.data, self._settings
        candidates, network = propose(sheet, data.tables, settings), self._padded
        if not len(candidates):
            return {}
        score(sheet, data.tables, settings, network, network.blank_layers(), candidates)
        if not (count := select(candidates, settings.threshold)):
            return {}
        found: dict[int, list[Match]] = {}
        origins, cuts = batch.origins(), sheet["is_cut"]
        for first, last, row, match, _, label, confidence, *_ in candidates[:count].tolist():
            if LABELS[label] not in self._labels:
                continue
            cuts[first] = cuts[last] = True
            if (number := bisect(origins, first) - 1) not in found:
                found[number], script = [], Script(batch.texts[number])
            start, end = first - origins[number], last - origins[number]
            written = canonical = script.text[start:end]
            if row != NO_ROW:
                canonical, match = data.lexicon.standard_form(written, row, match, script)
            found[number].append(
                Match(written, start, end, LABELS[label], canonical, MATCHES[match], confidence)
            )
        return found

    def unlisted(self, batch: Batch, *, also_listed: bool = False) -> np.ndarray:
        """Where each four characters start that the network would judge, in a batch of one text."""
        tables = (self.data.unlisted if also_listed else self.data).tables
        candidates = propose(batch.sheet, tables, Settings(misspellings=False))
        return candidates["start"][~candidates["is_listed"]] - batch.origins()[0]

    def entries(self) -> Iterator[Entry]:
        """The lexicon, the most frequent first and the user's new expressions last."""
        return iter(self.data.lexicon)

    def lookup(self, text: str) -> Entry | None:
        """The entry of any listed spelling, in either script."""
        data = self.data
        entry = None if (row := data.row(text)) == NO_ROW else data.lexicon.entry(row)
        return entry if entry and entry.label != "NONE" else None

    def add(self, expressions: Mapping[str, str]) -> None:
        """Find each expression under its label from now on, in either script. NONE removes it."""
        if not isinstance(expressions, Mapping):
            raise InputError('Give each expression its label, as in {"脑洞大开": "IDIOM"}.')
        changes = [check_expression(text, label) for text, label in expressions.items()]
        with _CHANGING:
            self._lookup = self.data.edited(changes)

    def remove(self, expressions: Iterable[str]) -> None:
        """Never find these again. A standard form takes its other spellings with it."""
        if isinstance(expressions, str):
            raise InputError(f"Give a list, such as [{expressions[:20]!r}], and not one string.")
        self.add(dict.fromkeys(expressions, "NONE"))

    def add_file(
        self, path: str | Path, *, label: str = "IDIOM", encoding: str | None = None
    ) -> None:
        """Add the rows of a word list, table or JSONL file. `label` is for rows that have none."""
        self.add(read_changes(path, label, encoding))

    def _set_network(self, network: Network) -> None:
        self._network, self._padded = network, network.padded()

    def _files(self) -> dict[str, bytes]:
        data = self.data
        files = data.lexicon.to_bytes(), data.evidence.to_bytes(), self._network.to_bytes()
        return dict(zip(self.FILES, files, strict=True))

    def _load(self, sources: Sources) -> None:
        lexicon, evidence, network = (sources[name] for name in self.FILES)
        lookup = Lookup(Lexicon.load(lexicon), Evidence.load(evidence))
        with _CHANGING:
            self._set_network(Network.load(network))
            self._lookup = lookup
