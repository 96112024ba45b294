import math
import random
import re

import pytest

from spacy_qie.idiomaticity.variation import count_variation
from spacy_qie.training.scores.counts import cprs


def plain_counts(lines, text):
    """The definition, by regular expressions at each start."""
    first, second, third, *rest = text
    han, tail = "[一-鿿]", "".join(rest)
    replaced = re.compile(f"{first}{han}{third}{tail}|{first}{second}{han}{tail}")
    spread = re.compile(".{0,5}".join(text))
    counts = [0, 0, 0]
    for line in lines:
        for start in range(len(line)):
            if line.startswith(text, start):
                counts[0] += 1
            elif replaced.match(line, start):
                counts[1] += 1
            elif match := spread.match(line, start):
                end = next(e for e in range(start, len(line) + 1) if spread.match(line, start, e))
                counts[2] += text not in line[start:end] and bool(match)
    return counts


@pytest.mark.parametrize("seed", range(3))
def test_the_kernel_counts_what_the_definition_says(index_of, seed):
    draw = random.Random(seed)
    text = "".join(draw.choices("甲乙丙丁戊，a\n", [9, 9, 6, 5, 3, 3, 1, 0.7], k=6000))
    index = index_of(text, table=False)
    texts = ["".join(draw.choices("甲乙丙丁戊", k=draw.choice([4, 4, 4, 5, 7]))) for _ in range(25)]
    expected = [plain_counts(text.split("\n"), each) for each in texts]
    assert [list(found[:3]) for found in count_variation(index, texts)] == expected
    assert [list(count_variation(index, [each])[0][:3]) for each in texts] == expected
    assert all(map(any, zip(*expected, strict=True)))


def test_variants_are_counted_across_shards(index_of):
    text = "狂风和骤雨狂风暴雨，狂风骤雨；" * 40_000
    whole, cut = index_of(text, table=False), index_of(text, "cut", table=False, shard_size=1000)
    assert len(cut.shards) > 2
    assert count_variation(cut, ["狂风骤雨"]) == count_variation(whole, ["狂风骤雨"])


def test_variants_of_both_scripts_count_as_one_and_keep_their_spelling(index_of):
    index = index_of("狂风骤雨。\n狂風暴雨。\n狂风暴雨。\n狂风和骤雨。\n狂风，雨。\n狂风\n骤雨")
    (found,) = count_variation(index, ["狂風驟雨"], variants=5)
    assert found == (1, 2, 1, [("狂風暴雨", 2), ("狂风和骤雨", 1)])
    assert found.score == math.log(4)


@pytest.mark.parametrize(
    ("line", "insertions"),
    [
        ("狂12345风12345骤12345雨", 1),
        ("狂123456风骤雨", 0),
        ("狂喜，狂风骤雨", 0),
        ("狂风风风风风风风骤雨", 1),
    ],
)
def test_what_counts_as_an_insertion(index_of, line, insertions):
    assert count_variation(index_of(line, table=False), ["狂风骤雨"])[0].insertions == insertions


def test_there_is_no_score_without_an_occurrence_or_for_other_lengths(index_of):
    absent, short, long = count_variation(index_of("狂风暴雨"), ["狂风骤雨", "狂风", "狂" * 33])
    assert (absent.substitutions, absent.score, short, long) == (1, None, None, None)


def test_cpr_is_the_same_from_the_table_and_from_counting(index_of):
    index = index_of("高等教育，高等的教育。三百六十行，行行出状元。\n\n" * 3 + "绝无仅有")
    texts = ["高等教育", "三百六十行，行行出状元", "绝无仅有"]
    *values, rare = cprs(index, texts, index.frequencies(texts))
    assert values == [0.5, 1.0] == [index.cpr(text).score for text in texts[:2]]
    assert math.isnan(rare)
