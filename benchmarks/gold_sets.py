"""The gold that the benchmarks share, and their measures of words, classes and names."""

from itertools import groupby, pairwise

from spacy_qie.evaluation import name_spans
from spacy_qie.files.opener import read_lines
from spacy_qie.files.records import find_files
from spacy_qie.files.tagged import Name, Tagged, read_tagged
from spacy_qie.text.labels import ENTITY_NAMES

from .common import peoples_daily

WRITTEN = "assets/labels/written/dev"


def read_gold(path):
    return [sentence.words for sentence in read_tagged(path)]


def written():
    """Our own held-out sentences, which are model-labelled."""
    return [sentence for file in find_files(WRITTEN) for sentence in read_tagged(file)]


def weibo(data):
    """A word is a character here. Common nouns such as 妈妈 are no names."""
    sentences = []
    for part in ("dev", "test"):
        lines = read_lines(data / "gold" / "entities" / f"weibo.{part}.conll.xz")
        for is_filled, rows in groupby(lines, lambda line: bool(line.strip())):
            if is_filled:
                cells, names = [row.split("\t") for row in rows], []
                for i, (_, tag) in enumerate(cells):
                    if tag.endswith(".NAM"):
                        first = names.pop().first if tag[0] == "I" and names else i
                        names.append(Name(first, i + 1, ENTITY_NAMES.get(tag[2:5], "LOC")))
                sentences.append(Tagged([cell[0][0] for cell in cells], None, names))
    return sentences


def newspaper(part):
    """People's Daily, with surnames joined. This copy lacks the brackets of longer names."""
    sentences = []
    for paragraph in peoples_daily()[part]:
        words, names, is_surname = [], [], False
        for word, tag in paragraph:
            if tag == "nr" and is_surname and len(word) <= 2:
                words[-1], is_surname = words[-1] + word, False
                continue
            words.append(word)
            is_surname = tag == "nr" and len(word) == 1
            if tag == "nr":
                names.append(Name(len(words) - 1, len(words), "PERSON"))
        sentences.append(Tagged(words, None, names))
    return sentences


def whole_people(gold, found):
    """The share of personal names that are one token."""
    hits = [
        (start, end) in tokens
        for wanted, given in zip(gold, found, strict=True)
        for tokens in [set(pairwise(given.offsets))]
        for start, end, label in name_spans(wanted)
        if label == "PERSON"
    ]
    return sum(hits) / len(hits)


def crossings(gold, found):
    """The tokens that take a part of one gold word together with a part or all of another."""
    count = 0
    for wanted, given in zip(gold, found, strict=True):
        edges = set(Tagged(wanted).offsets)
        inner = (span for span in pairwise(Tagged(given).offsets) if not edges.issuperset(span))
        count += sum(not edges.isdisjoint(range(start + 1, end)) for start, end in inner)
    return count
