"""Training the tagger and the recogniser of names, from nothing or from a trained one."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..errors import InputError
from ..files.tagged import Tagged
from ..network import FIRST_ROW, RARE, SIZE, Network
from ..tagger.model import WordModel
from ..tagger.paths import BEGIN, INSIDE, LAST, UNIT, UNKNOWN, may_follow
from ..tagger.words import (
    FIRST,
    KEY,
    KNOWN,
    LETTERS,
    LISTED,
    PENULT,
    SECOND,
    SHAPE,
    SHAPES,
    START,
    STOP,
    WORD,
    Vocabulary,
)
from ..tagger.words import LAST as FINAL
from ..text.batch import MOST_LABELS, OPEN, SOLID, decode
from ..text.characters import (
    CODE_MASK,
    DIGIT,
    KIND_SHIFT,
    character_table,
    kind_ranges,
    plain_characters,
)
from ..text.folding import Folding
from ..text.labels import CLASSES, ENTITIES
from ..tokenizer.tokenizer import Tokenizer
from .descent import Descent, Lessons
from .gold import GoldColumns, ranked
from .lists import WordList

ALPHABET = 4000
RATE = 0.1
UNKNOWN_WEIGHT = 1.5  # a word seen n times is hidden from a lesson in 1.5 of n + 1.5 passes
UNLISTED_SHARE = 0.3  # of the hidden words, whose entry in the lists is hidden too
SPLIT_SHARE = 0.1  # of the long names, which are cut in two as the tokenizer may cut a new one
_LISTINGS = 256
# At each distance from 0 on: how many words a network tells apart, and what else it sees of them.
CLASS_WORDS, NAME_WORDS = (40_000, 6000), (60_000, 8000, 3000)
_ATTRIBUTES = (
    (SHAPE, LISTED, FIRST, SECOND, PENULT, FINAL),
    (SHAPE, LISTED, FIRST, FINAL),
    (LISTED, FINAL),
)


def _templates(words: Sequence[int], seen: int) -> list[tuple[int, int, int]]:
    """That of the word itself comes last, so that it can grow."""
    sizes = {LISTED: _LISTINGS, SHAPE: SHAPES}
    distances = sorted(range(1 - len(words), len(words)), key=abs, reverse=True)
    return [
        *((a, d, sizes.get(a, ALPHABET)) for d in distances for a in _ATTRIBUTES[abs(d)]),
        *((WORD, d, KNOWN + min(words[abs(d)], seen)) for d in distances),
    ]


class Learner:
    """A model in training. `of_names` says whether it is a recogniser's."""

    def __init__(self, model: WordModel, of_names: bool, is_trained: bool = True) -> None:
        self.vocabulary, self.labels = model.vocabulary, model.labels
        self.of_names, self.is_trained = of_names, is_trained
        self._restart(model.network.thawed())
        if is_trained:
            self.descent.steady()

    @classmethod
    def untrained(
        cls, of_names: bool, sentences: Sequence[Tagged], lists: Sequence[WordList]
    ) -> "Learner":
        words, labels = (NAME_WORDS, ENTITIES) if of_names else (CLASS_WORDS, CLASSES)
        vocabulary, seen = _vocabulary(sentences, lists, words[0])
        outputs = len(may_follow(len(labels))) if of_names else len(labels)
        network = Network.untrained(_templates(words, seen), outputs)
        return cls(WordModel(vocabulary, network.frozen(), labels), of_names, is_trained=False)

    @property
    def model(self) -> WordModel:
        return WordModel(self.vocabulary, self.descent.network.frozen(), self.labels)

    def fit(self, sentences: Sequence[Tagged], tokenizer: Tokenizer | None, epochs: int) -> None:
        """At a rate that falls to 0. With a `tokenizer`, the words are cut as it cuts them."""
        lessons = self._lessons(sentences, tokenizer)
        for epoch in range(epochs):
            self._run(lessons, 1 - epoch / epochs, 1 - (epoch + 1) / epochs)

    def update(self, sentences: Sequence[Tagged]) -> float:
        """One step for each sentence. It returns the expected number of wrong words."""
        return self._run(self._lessons(sentences, None), 1, 1)

    def _run(self, lessons: Lessons, first: float, last: float) -> float:
        attributes, random = lessons.attributes[:, :START].copy(), self.descent.random
        words = attributes[:, WORD]
        chances = random.random(len(words)) * (np.bincount(words)[words] + UNKNOWN_WEIGHT)
        attributes[(chances < UNKNOWN_WEIGHT * UNLISTED_SHARE) & (words > RARE), LISTED] = RARE
        words[(chances < UNKNOWN_WEIGHT) & (words > RARE)] = RARE
        rates = RATE * first, RATE * last
        return self.descent.run(lessons._replace(attributes=attributes), *rates)

    def _lessons(self, sentences: Sequence[Tagged], tokenizer: Tokenizer | None) -> Lessons:
        gold, texts = GoldColumns.of(sentences), [sentence.text for sentence in sentences]
        if tokenizer:
            sheet = tokenizer.tokenize(texts).sheet
            sheet["is_cut"] |= gold.cuts & (sheet["verdict"] == -SOLID)  # a space was there
            _split_some_names(sheet, gold, self.descent.random)
        else:
            sheet = decode(texts, plain_characters()).sheet
            sheet["is_cut"] = gold.cuts
        if self.is_trained:
            self._add_words(self.vocabulary.read(sheet))
        attributes = self.vocabulary.read(sheet)
        starts, stops = attributes[:, START], attributes[:, STOP].clip(1)
        if self.of_names:
            self._add_labels(gold.labels)
            targets = _name_targets(gold, starts, stops, self.labels)
        else:
            targets = _class_targets(gold, starts, stops)
        edges = np.flatnonzero(np.diff(starts > 0, prepend=False))
        return Lessons(attributes, targets.astype(np.int16), edges.reshape(-1, 2))

    def _add_words(self, attributes: np.ndarray) -> None:
        """Give an embedding of its own to each word that has none."""
        network, (letters, keys, listed) = self.descent.network, self.vocabulary.arrays().values()
        size, first = network.templates[-1, [SIZE, FIRST_ROW]]
        words = attributes[:, WORD]
        rows = attributes[(words == RARE) | (words >= size)]
        rows = rows[np.unique(rows[:, KEY], return_index=True)[1]]
        if not len(rows):
            return
        moved = rows[rows[:, WORD] != RARE, WORD] - KNOWN
        keys, listed = (
            np.insert(np.delete(old, moved), size - KNOWN, rows[:, attribute])
            for old, attribute in ((keys, KEY), (listed, LISTED))
        )
        self.vocabulary = Vocabulary(letters, keys, listed)
        network.templates[-1, SIZE] += len(rows)
        added = np.tile(network.embeddings[first + RARE], (len(rows), 1))
        self._restart(network._replace(embeddings=np.concatenate([network.embeddings, added])))

    def _add_labels(self, labels: Sequence[str]) -> None:
        """The scores of a new label begin well below those of the others."""
        if not (new := [label for label in labels if label not in self.labels]):
            return
        if len(self.labels) + len(new) > MOST_LABELS:
            raise InputError(f"qie_ner learns up to {MOST_LABELS} labels: merge some.")
        self.labels, network = (*self.labels, *new), self.descent.network
        output = np.tile(
            network.output[1:].reshape(-1, 4, network.output.shape[1]).mean(0), (len(new), 1)
        )
        bias = np.tile(network.bias[1:].reshape(-1, 4).mean(0) - 2, len(new))
        grown = {
            "output": np.concatenate([network.output, output]),
            "bias": np.append(network.bias, bias),
        }
        self._restart(network._replace(**grown))

    def _restart(self, network: Network) -> None:
        follows = may_follow(len(self.labels)) if self.of_names else None
        self.descent = Descent(network, follows, getattr(self, "descent", None))


def _class_targets(gold: GoldColumns, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """Those of gold words, and of the pieces of proper nouns."""
    words, classes = gold.cuts.cumsum(dtype=np.int32), gold.classes[starts]
    is_whole = (gold.cuts[starts] & gold.cuts[stops]) | (classes == CLASSES.index("PROPN"))
    return np.where(is_whole & (words[starts] == words[stops - 1]), classes, UNKNOWN)


def _name_targets(
    gold: GoldColumns, starts: np.ndarray, stops: np.ndarray, labels: tuple[str, ...]
) -> np.ndarray:
    """A word that lies across the edge of a name has none."""
    rows = gold.rows()
    first, stop, label = np.vstack([gold.names, [0, 0, UNKNOWN]])[rows[starts]].T
    places = np.array([[INSIDE, LAST], [BEGIN, UNIT]])[(first == starts) * 1, (stop == stops) * 1]
    tags = 1 + 4 * np.array([*map(labels.index, gold.labels), 0])[label] + places
    tags = np.where(rows[starts] < 0, 0, np.where(label == UNKNOWN, UNKNOWN, tags))
    return np.where(rows[starts] == rows[stops - 1], tags, UNKNOWN)


def _split_some_names(sheet: np.ndarray, gold: GoldColumns, random: np.random.Generator) -> None:
    starts, stops, labels = gold.names.T
    chosen = (labels != UNKNOWN) & (stops - starts > 3) & (random.random(len(starts)) < SPLIT_SHARE)
    gaps = random.integers(starts[chosen] + 1, stops[chosen])
    is_open = (sheet["verdict"][gaps] == OPEN) & (gold.classes[gaps] == CLASSES.index("PROPN"))
    sheet["is_cut"][gaps[is_open]] = True


def _vocabulary(
    sentences: Sequence[Tagged], lists: Sequence[WordList], most: int
) -> tuple[Vocabulary, int]:
    """The words of the sentences and of the lists, and how many of the first get embeddings."""
    characters = character_table(kind_ranges(), Folding.standard())[:LETTERS]
    codes = (np.arange(LETTERS) ^ characters & CODE_MASK).clip(max=LETTERS - 1)
    codes[characters >> KIND_SHIFT == DIGIT] = ord("0")
    counts = Counter(word for sentence in sentences for word in sentence.words if word.strip())
    written = decode([sentence.text for sentence in sentences], plain_characters()).sheet["written"]
    # Every character gets a number of its own, so that words with rare ones differ.
    letters = ranked(np.append(codes[written.clip(max=LETTERS - 1)], codes), LETTERS)[codes]
    blank = Vocabulary(letters, np.zeros(0, np.uint32), np.zeros(0, np.uint8))

    def keys_of(words: list[str]) -> list[int]:
        sheet = decode(["".join(word.split()) for word in words], plain_characters()).sheet
        attributes = blank.read(sheet)
        return attributes[attributes[:, STOP] > 0, KEY].tolist()

    totals: Counter[int] = Counter()
    for key, count in zip(keys_of(list(counts)), counts.values(), strict=True):
        totals[key] += count
    listings: dict[int, tuple[tuple[int, str], ...]] = {}
    for number, listed in enumerate(lists):
        for key, tag in dict(zip(keys_of(listed.words), listed.tags, strict=True)).items():
            listings[key] = (*listings.get(key, ()), (number, tag))
    usual = Counter(listings[key] for key in totals if key in listings).most_common(
        _LISTINGS - KNOWN
    )
    numbers = {listing: KNOWN + number for number, (listing, _) in enumerate(usual)}
    seen = [key for key, count in totals.most_common(most) if count > 1]
    keys = [*seen, *sorted({key for key, own in listings.items() if own in numbers} - {*seen})]
    values = [numbers.get(listings.get(key, ()), RARE) for key in keys]
    return Vocabulary(letters, np.array(keys, np.uint32), np.array(values, np.uint8)), len(seen)
