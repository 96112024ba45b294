"""Choice tasks that sort prefabs into three classes and link them to existing synsets."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest
from typing import Any

from ...errors import InputError
from ...idiomaticity.wordnets import read_lemmas
from ...lexicon import glosses
from ..spans import Pipeline, analyses, detector_of

CLASSES = {
    "concept": "Established concept, like 移送法辦 'bring to justice'",
    "quasi-compound": "Quasi-compound, like 競選總部 'campaign headquarters'",
    "formula": "Pragmatic formula, like 換句話說 'in other words'",
}
RELATIONS = {"synonym": "Means the same as", "hypernym": "Is a kind of", "also": "Is related to"}
PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
SYNSETS = "qie_synsets"
MAX_SUGGESTIONS = 6
SHOWN_LEMMAS = 5


class Wordnet:
    """The lemmas of Open Multilingual Wordnet tab files, found in either script."""

    def __init__(self, paths: Iterable[str], fold: Callable[[str], str], encoding: str | None):
        self.fold = fold
        self.lemmas: dict[str, dict[str, None]] = defaultdict(dict)
        self.synsets: dict[str, dict[str, None]] = defaultdict(dict)
        for path in paths:
            for synset, lemma in read_lemmas(path, encoding):
                self.lemmas[synset][lemma] = None
                self.synsets[fold(lemma)][synset] = None
        if not self.lemmas:
            raise InputError("The wordnet has no lemmas: name a file such as wn-data-cmn.tab.")

    def suggest(self, text: str, words: list[str]) -> list[dict[str, str]]:
        """Synsets of the whole, then of its words. The head of a compound comes last in it."""
        halves = [text[2:], text[:2]] if len(text) == 4 and len(words) == 1 else []
        parts = dict.fromkeys(
            part for part in (*reversed(words), *halves) if 1 < len(part) < len(text)
        )
        by_part = [
            self._links(part, "hypernym" if text.endswith(part) else "also") for part in parts
        ]
        in_turn = (link for links in zip_longest(*by_part) for link in links if link)
        unique: dict[str, dict[str, str]] = {}
        for link in (*self._links(text, "synonym"), *in_turn):
            unique.setdefault(link["synset"], link)
        return list(unique.values())[:MAX_SUGGESTIONS]

    def _links(self, lemma: str, relation: str) -> list[dict[str, str]]:
        synsets = self.synsets.get(self.fold(lemma), ())
        return [{"synset": synset, "relation": relation, "lemma": lemma} for synset in synsets]


def prefab_tasks(
    pipeline: Pipeline,
    paths: Iterable[str],
    top: int,
    traditional: bool,
    encoding: str | None = None,
) -> Iterator[dict[str, Any]]:
    """A task for each of the lexicon's `top` most frequent prefabs."""
    detector = detector_of(pipeline)
    wordnet = Wordnet(paths, detector.folding, encoding)
    prefabs = (entry for entry in detector.entries() if entry.label == "PREFAB")
    for entry in heapq.nlargest(top, prefabs, key=lambda entry: entry.frequency):
        text = entry.traditional if traditional else entry.text
        gloss = glosses.gloss(text) if glosses.available() else None
        words = analyses(pipeline, [text])[0].tokens
        yield _task(text, words, wordnet, {"frequency": entry.frequency, "gloss": gloss})


def _task(text: str, words: list[str], wordnet: Wordnet, meta: dict[str, Any]) -> dict[str, Any]:
    """A multiple choice: one class, and any of the suggested synsets."""
    links = wordnet.suggest(text, words)
    options = [{"id": name, "text": description} for name, description in CLASSES.items()]
    for link in links:
        synset = link["synset"]
        lemmas = "、".join(list(wordnet.lemmas[synset])[:SHOWN_LEMMAS])
        about = f"{PARTS_OF_SPEECH[synset[-1]]}, {synset}"
        options.append({"id": synset, "text": f"{RELATIONS[link['relation']]} {lemmas} ({about})"})
    return {
        "text": text,
        "options": options,
        "meta": {name: value for name, value in meta.items() if value is not None},
        "config": {"choice_style": "multiple"},
        SYNSETS: links,
    }
