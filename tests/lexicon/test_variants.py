"""Which spelling is standard, and the paper's extraction of prefabs."""

import math

import pytest

from spacy_qie.corpus.indexing import build_index
from spacy_qie.detector.slips import SAME_SOUND, UNLIKE
from spacy_qie.expressions.prefabs import extract_prefabs
from spacy_qie.lexicon.entries import MISSPELT, VARIANT
from spacy_qie.lexicon.glosses import CedictEntry
from spacy_qie.text.folding import from_codes
from spacy_qie.training.lexicon.dictionaries import Listing
from spacy_qie.training.lexicon.idioms import select_idioms
from spacy_qie.training.lexicon.variants import group_spellings


def listing(text, sources, gloss=None, **more):
    entry = CedictEntry(text, text, "", [gloss]) if gloss else None
    return Listing(text, set(sources.split()), entry, **more)


def group(slip, *counted):
    listings = {each.text: each for each, _ in counted}
    return group_spellings(listings, {each.text: n for each, n in counted}, lambda *_: slip)


def test_the_dictionaries_outvote_frequency():
    standard = listing("无精打采", "xinhua moe revised")
    assert group(SAME_SOUND, (standard, 36), (listing("无精打彩", "xinhua"), 43)) == {
        "无精打彩": ("无精打采", VARIANT)
    }
    assert group(SAME_SOUND, (standard, 36), (listing("无精打睬", "xinhua"), 2)) == {
        "无精打睬": ("无精打采", MISSPELT)
    }


def test_modern_counts_settle_a_tie():
    old, new = (
        listing("归根结蒂", "xinhua revised"),
        listing("归根结底", "xinhua revised", documents=900),
    )
    assert group(SAME_SOUND, (old, 50), (new, 10)) == {"归根结蒂": ("归根结底", VARIANT)}


def test_a_far_commoner_spelling_is_no_variant():
    old, new = listing("踔厉风发", "xinhua revised"), listing("踔厉奋发", "xinhua")
    assert not group(SAME_SOUND, (old, 1), (new, 114))


def test_a_verdict_overrules_the_lists():
    listed = [
        listing("精心设计", "xinhua", verdict="NONE"),
        listing("针砭时弊", "jieba", verdict="IDIOM"),
        listing("画蛇添足", "xinhua"),
    ]
    assert select_idioms({each.text: each for each in listed}) == ["画蛇添足", "针砭时弊"]


def test_idioms_that_differ_in_sound_or_sense_stay_apart():
    assert not group(
        UNLIKE, (listing("狂风暴雨", "xinhua moe"), 90), (listing("狂风骤雨", "xinhua"), 3)
    )
    meets = listing("不负众望", "xinhua revised", "to meet expectations")
    assert not group(
        SAME_SOUND, (meets, 90), (listing("不孚众望", "", "not to meet expectations"), 3)
    )


def test_a_saying_made_of_idioms_is_left_to_them():
    texts = ["八仙过海", "各显神通", "八仙过海，各显神通", "八仙过海各显神通", "八仙过海，不用船"]
    assert select_idioms({text: listing(text, "xinhua") for text in texts}) == sorted(
        [*texts[:2], texts[4]]
    )


def test_a_prefab_is_frequent_cohesive_and_in_no_fixed_five_gram(tmp_path):
    others = [chr(0x5000 + i) for i in range(200)]
    lines = [f"{a}好久不见{b}，布宜诺斯艾。" for a, b in zip(others[:6], others[6:12], strict=True)]
    (tmp_path / "text.txt").write_text("\n".join([*lines, "".join(others)]), "utf-8")
    table = build_index([tmp_path / "text.txt"], tmp_path / "index").ngrams
    prefabs = extract_prefabs(table)
    assert [from_codes(codes) for codes in table[4].codes_of(prefabs.rows)] == ["好久不见"]
    assert prefabs.pmi[0] == pytest.approx(math.log(6 * table[1].frequency.sum() / 36), abs=1e-4)
