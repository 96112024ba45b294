"""The detector's kernels against their plain definitions, on a toy table."""

from itertools import combinations, pairwise

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_qie.corpus.indexing import build_index
from spacy_qie.detector import slips as spelling
from spacy_qie.detector.alphabet import Alphabet, pack
from spacy_qie.detector.context import IMPOSSIBLE, REACH, readings
from spacy_qie.detector.evidence import FIELDS, NATS_PER_LEVEL, WORD_COUNT, Evidence, compile_table
from spacy_qie.detector.lookup import Lookup
from spacy_qie.detector.propose import propose
from spacy_qie.detector.records import CANDIDATE, Settings
from spacy_qie.detector.select import select
from spacy_qie.detector.slips import LIKENESS_COLUMNS, sound_slips
from spacy_qie.lexicon import glosses
from spacy_qie.lexicon.entries import IDIOM, NONE, Entry, Lexicon
from spacy_qie.text.batch import MARGIN, decode, records
from spacy_qie.text.characters import plain_characters
from spacy_qie.text.folding import Folding, to_codes
from spacy_qie.training.lexicon.frames import count_fillers

ALPHABET = "甲乙丙"
WORDS = {"甲": 9, "乙": 5, "甲乙": 14, "丙甲": 7, "乙乙丙": 11}
READINGS = numba.njit(readings)
UNKNOWN = 12.0


def numbers(text):
    return np.array([ALPHABET.find(character) + 2 for character in text], np.uint16)


def table(words):
    levels = np.zeros((len(words), FIELDS))
    levels[:, WORD_COUNT] = list(words.values())
    packed = np.array([pack(numbers(word)[None])[0] for word in words], np.uint64)
    likeness = np.zeros((len(ALPHABET) + 2, LIKENESS_COLUMNS), np.uint16)
    alphabet = Alphabet(Folding(), to_codes(ALPHABET), likeness, sound_slips([""]))
    return Evidence(alphabet, *compile_table(packed, levels), 1e6)


def cost(word):
    known = word in WORDS or len(word) == 1
    return UNKNOWN - WORDS.get(word, 0) * NATS_PER_LEVEL if known else IMPOSSIBLE


def ways(text):
    """Each way to cut `text`, with its cost."""
    for count in range(len(text)):
        for inner in combinations(range(1, len(text)), count):
            cuts = [0, *inner, len(text)]
            yield set(cuts), sum(cost(text[a:b]) for a, b in pairwise(cuts))


@given(*(st.text(ALPHABET, min_size=n, max_size=m) for n, m in ((0, REACH), (2, 4), (0, REACH))))
def test_readings_are_the_best_of_all_cuts(left, middle, right):
    evidence, text = table(WORDS), left + middle + right
    start, end = len(left), len(left + middle)
    sheet = decode([text], plain_characters()).sheet
    sheet["number"][MARGIN:-MARGIN] = numbers(text)
    ngrams = evidence.ngrams._replace(unknown_cost=UNKNOWN)
    inside, across = READINGS(sheet, MARGIN + start, MARGIN + end, ngrams)
    assert inside == pytest.approx(min(total for _, total in ways(middle)))
    respecting = min(total for cuts, total in ways(text) if {start, end} <= cuts)
    straddling = min((t for cuts, t in ways(text) if not {start, end} <= cuts), default=IMPOSSIBLE)
    assert min(across - inside, 100) == pytest.approx(min(straddling - respecting, 100))


@given(
    st.sets(st.text(ALPHABET + "a🙂", min_size=2, max_size=5), max_size=25),
    st.text(ALPHABET + "a🙂", max_size=14),
)
def test_each_occurrence_of_a_listed_spelling_is_proposed(listed, text):
    lexicon = Lexicon.from_entries(Entry(each, each, "IDIOM") for each in listed)
    tables, candidates = Lookup(lexicon, table({})).tables, records(60, CANDIDATE)
    sheet = decode([text], plain_characters()).sheet
    count = propose(tables, Settings(misspellings=False, unseen=False), sheet, candidates)
    found = [
        (start - MARGIN, end - MARGIN, lexicon.entry(row).text)
        for start, end, row in candidates[["start", "end", "row"]][:count].tolist()
    ]
    places = combinations(range(len(text) + 1), 2)
    assert found == [(a, b, text[a:b]) for a, b in places if text[a:b] in listed]


@given(st.lists(st.tuples(*map(st.integers, (0, 1, 0, 0), (12, 5, 10, 3))), max_size=8))
def test_the_selection_is_worth_as_much_as_any_disjoint_candidates(rows):
    candidates = records(len(rows), CANDIDATE)
    for candidate, (start, length, tenths, rank) in zip(candidates, sorted(rows), strict=True):
        candidate["start"], candidate["end"], candidate["rank"] = start, start + length, rank
        candidate["confidence"], candidate["label"] = tenths / 10, IDIOM if rank else NONE
    sure = [each.copy() for each in candidates if each["rank"] and each["confidence"] >= 0.5]

    def worth(choice):
        if any(one["end"] > other["start"] for one, other in pairwise(choice)):
            return -1
        return sum((c["end"] - c["start"]) * c["confidence"] * c["rank"] for c in choice)

    best = max(worth(choice) for n in range(len(sure) + 1) for choice in combinations(sure, n))
    assert worth(candidates[: select(candidates, 0.5)]) == pytest.approx(best)


@pytest.mark.parametrize(
    ("one", "other", "kind"),
    [
        ("you", "you", spelling.SAME_SOUND),
        ("zhong", "zon", spelling.LIKE_SOUND),
        ("nan", "lang", spelling.LIKE_SOUND),
        ("guan", "guai", spelling.NEAR_SOUND),
        ("cu", "chuo", spelling.NEAR_SOUND),
        ("bi", "qi", spelling.RHYME),
        ("an", "shuo", spelling.UNLIKE),
        ("", "", spelling.UNLIKE),
    ],
)
def test_slips_between_syllables(one, other, kind):
    slips = sound_slips([one, other])
    assert slips[0, 1] == slips[1, 0] == kind


def test_fillers_are_the_distinct_other_characters_of_a_place(tmp_path):
    text = "甲乙丙甲，甲甲丙甲，甲丙丙甲，甲丙丙甲，甲乙丙乙，甲丁丙甲，甲，丙甲"
    (tmp_path / "text.txt").write_text(text, "utf-8")
    index = build_index([tmp_path / "text.txt"], tmp_path / "index")
    counts = count_fillers(index, numbers("甲乙丙甲")[None], table({}).alphabet)
    assert counts.tolist() == [[0, 2, 0, 1]]


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("青山绿水", "qīng shān lǜ shuǐ"),
        ("休戚相关", "xiū qī xiāng guān"),
        ("归根结底", "guī gēn jié dǐ"),
        ("欧洲", "Ōu zhōu"),
    ],
)
def test_tone_marks(text, reading):
    assert glosses.pinyin(text) == reading


def test_a_gloss_follows_a_cross_reference():
    assert glosses.gloss("按步就班") == glosses.gloss("按部就班") is not None
