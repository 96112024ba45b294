"""The detector: its data, the user's changes to it, and its three steps in a row."""

import threading
from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, cast

import numpy as np

from ..analysis import Expression
from ..errors import InputError
from ..files.parts import Sources, StoredAsFiles
from ..files.pipelines import DEFAULT_PIPELINE, DETECTOR, component_folder
from ..kernels import bind
from ..kernels.key_table import NO_ROW
from ..lexicon.changes import read_changes
from ..lexicon.entries import LABELS, MATCHES, NONE, Entry, Lexicon, check_expression
from ..lexicon.spellings import Script
from ..text.batch import Batch
from ..text.folding import Folding
from .evidence import Evidence
from .lookup import Lookup
from .network import Network
from .propose import proposer
from .records import Settings
from .score import score
from .select import select

_CHANGING = threading.RLock()


class _Steps:
    """A detector as it is at one moment. It never changes, so threads can share it."""

    def __init__(self, data: Lookup, settings: Settings, network: Network) -> None:
        self.lexicon, self.threshold = data.lexicon, settings.threshold
        self._propose = proposer(data.tables, settings)
        self._score = bind(score, data.tables, settings, padded := network.padded())
        self._layers = padded.blank_layers()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()  # a copy of the detector binds its kernels again

    def run(self, sheet: np.ndarray) -> list[tuple[Any, ...]]:
        if not len(candidates := self._propose(sheet)):
            return []
        self._score(sheet, candidates, self._layers.copy())
        count = select(candidates, self.threshold)
        return candidates[:count].tolist() if count else []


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
        self._steps: _Steps | None = None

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

    def find(self, batch: Batch) -> dict[int, list[Expression]]:
        """The expressions of each text that has some. Their edges become cuts on the sheet."""
        steps = self._steps or self._prepare()
        if not (chosen := steps.run(batch.sheet)):
            return {}
        found: dict[int, list[Expression]] = {}
        origins, cuts = batch.origins(), batch.sheet["is_cut"]
        for first, last, row, match, _, label, confidence, *_ in chosen:
            if LABELS[label] not in self._labels:
                continue
            cuts[first] = cuts[last] = True
            if (number := bisect(origins, first) - 1) not in found:
                found[number], script = [], Script(batch.texts[number])
            start, end = first - origins[number], last - origins[number]
            written = canonical = script.text[start:end]
            if row != NO_ROW:
                canonical, match = steps.lexicon.standard_form(written, row, match, script)
            values = LABELS[label], canonical, MATCHES[match], confidence
            found[number].append(Expression(written, start, end, *values))
        return found

    def unlisted(self, batch: Batch, *, also_listed: bool = False) -> np.ndarray:
        """Where each four characters start that the network would judge, in a batch of one text."""
        data = self.data.unlisted if also_listed else self.data
        candidates = data.propose_unseen(batch.sheet)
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
            self._set(self.data.edited(changes), self._network)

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

    def _prepare(self) -> _Steps:
        with _CHANGING:
            self._steps = self._steps or _Steps(self.data, self._settings, self._network)
            return self._steps

    def _set(self, data: Lookup, network: Network) -> None:
        with _CHANGING:
            self._network, self._lookup, self._steps = network, data, None

    def _files(self) -> dict[str, bytes]:
        data = self.data
        files = data.lexicon.to_bytes(), data.evidence.to_bytes(), self._network.to_bytes()
        return dict(zip(self.FILES, files, strict=True))

    def _load(self, sources: Sources) -> None:
        lexicon, evidence, network = (sources[name] for name in self.FILES)
        self._set(Lookup(Lexicon.load(lexicon), Evidence.load(evidence)), Network.load(network))
