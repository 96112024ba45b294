"""The kernels against the plain definitions, on small random corpora."""

import math
import random
from collections import Counter

import numpy as np
import pytest

from spacy_qie.corpus.counting import TableSettings
from spacy_qie.corpus.counting import table as counting
from spacy_qie.corpus.counting.windows import FEW_CHILDREN
from spacy_qie.corpus.indexing import build_index
from spacy_qie.corpus.shard import OVERLAP
from spacy_qie.errors import InputError
from spacy_qie.text.folding import from_codes, to_codes

HAN = "天地玄黄宇宙𠮷"


def random_documents(seed, count=60, longest=60):
    rng = random.Random(seed)

    def line():
        others = rng.choices(HAN + ",a", [9, 7, 5, 3, 2, 1, 1, 2, 1], k=rng.randrange(longest))
        return rng.choice(HAN) + "".join(others)

    return ["\n".join(line() for _ in range(rng.randint(1, 3))) for _ in range(count)]


def write(folder, name, documents):
    (folder / name).write_text("\n\n".join(documents), encoding="utf-8")
    return folder / name


def write_each(folder, documents, size):
    starts = range(0, len(documents), size)
    return [write(folder, f"{n}.txt", documents[n : n + size]) for n in starts]


def plain_window_frequency(documents, ngram, window):
    total = 0
    for document in documents:
        starts = {t for t, item in enumerate(document) if item == ngram[-1]}
        for wanted in reversed(ngram[:-1]):
            before = {t - step for t in starts for step in range(1, min(window, t) + 1)}
            starts = {t for t in before if document[t] == wanted}
        total += len(starts)
    return total


def plain_neighbours(documents, length):
    found = {}
    for document in documents:
        padded = f" {document} "
        for t in range(1, len(padded) - length):
            if set(ngram := padded[t : t + length]) <= set(HAN):
                found.setdefault(ngram, []).append((padded[t - 1], padded[t + length]))
    return found


def plain_entropy(neighbours):
    counts = Counter(item if item in HAN else n for n, item in enumerate(neighbours))
    return -sum(c / len(neighbours) * math.log(c / len(neighbours)) for c in counts.values())


def columns(index):
    table = index.ngrams
    names = "first", "children", "frequency", "left_entropy", "right_entropy"
    return [table.ngrams[name].tolist() for name in names] + [
        table.windows["window_frequency"].tolist()
    ]


@pytest.mark.parametrize(
    ("seed", "window", "minimum"), [(0, 20, 3), (1, 1, 3), (2, 3, 2), (3, 45, 5)]
)
def test_table_and_queries_follow_the_definitions(tmp_path, monkeypatch, seed, window, minimum):
    monkeypatch.setattr(counting, "PART_SIZE", 3000)
    documents = random_documents(seed, count=30)
    settings = TableSettings(5, minimum, window)
    files = write_each(tmp_path, documents, 4)
    index = build_index(files, tmp_path / "index", table=settings, shard_size=300)
    bare = build_index(files, tmp_path / "bare", table=False, shard_size=300)
    assert len(index.shards) > 2
    for length in range(1, 6):
        level = index.ngrams[length]
        neighbours = plain_neighbours(documents, length)
        ngrams = [from_codes(codes) for codes in level.codes]
        assert sorted(ngrams) == sorted(g for g in neighbours if len(neighbours[g]) >= minimum)
        assert index.ngrams.find(level.codes).tolist() == list(range(len(level)))
        for row, ngram in enumerate(ngrams):
            left, right = zip(*neighbours[ngram], strict=True)
            counts = len(left), plain_window_frequency(documents, ngram, window)
            assert (level.frequency[row], level.window_frequency[row]) == counts
            assert level.left_entropy[row] == pytest.approx(plain_entropy(left), abs=1e-5)
            assert level.right_entropy[row] == pytest.approx(plain_entropy(right), abs=1e-5)
            if length > 1:
                shorter = index.ngrams[length - 1].codes
                assert from_codes(shorter[level.prefix[row]]) == ngram[:-1]
                assert from_codes(shorter[level.suffix[row]]) == ngram[1:]
                assert index.cpr(ngram, window) == bare.cpr(ngram, window) == counts


@pytest.mark.parametrize("window", [1, 20, 32, 33, 100])
def test_comparing_and_looking_up_give_the_same_windows(tmp_path, window):
    # Over so many characters, some n-grams have few children and others many.
    rng, han = random.Random(window), [chr(code) for code in range(0x4E00, 0x4E30)]
    weights = [1 / rank for rank in range(1, len(han) + 1)]
    documents = ["".join(rng.choices(han, weights, k=rng.randint(1, 200))) for _ in range(30)]
    file = write(tmp_path, "a.txt", documents)
    table = build_index(file, tmp_path / "index", table=TableSettings(3, 3, window)).ngrams
    bare = build_index(file, tmp_path / "bare", table=False)
    assert np.diff(table.children).max() > FEW_CHILDREN
    for level in table[2], table[3]:
        chains = [bare.cpr(from_codes(codes), window).window_frequency for codes in level.codes]
        assert level.window_frequency.tolist() == chains


def test_queries_of_any_characters_follow_the_definition(tmp_path):
    documents, rng = random_documents(4, count=200), random.Random(4)
    index = build_index(write(tmp_path, "a.txt", documents), tmp_path / "index", table=False)
    for _ in range(80):
        ngram = "".join(rng.choices(HAN + ",a\n无", k=rng.choice([2, 2, 3, 3, 4, 7, 12])))
        window = rng.choice([1, 2, 7, 20])
        exact = plain_window_frequency(documents, ngram, 1)
        assert index.frequency(ngram) == exact
        assert index.cpr(ngram, window) == (exact, plain_window_frequency(documents, ngram, window))


def test_a_later_item_may_be_the_only_one_in_reach(tmp_path):
    index = build_index(write(tmp_path, "a.txt", ["天地,地,,玄"]), tmp_path / "index", table=False)
    assert index.cpr("天地玄", window=3) == (0, 1)


def test_a_document_longer_than_a_shard_counts_as_one(tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_qie.corpus.passages.PASSAGE_LENGTH", 1000)
    text = "".join(random.Random(5).choices(HAN + ",", k=4 * OVERLAP))
    file = write(tmp_path, "a.txt", ["天地", text, "玄黄"])
    whole = build_index(file, tmp_path / "whole")
    cut = build_index(file, tmp_path / "cut", shard_size=100)
    assert len(cut.shards) > 3
    assert columns(cut) == columns(whole)
    assert from_codes(np.concatenate([s.codes for s in cut.shards])).count(text) == 1
    for ngram in "天地", "玄黄宇", text[OVERLAP : OVERLAP + 12]:
        assert cut.cpr(ngram, 1000) == whole.cpr(ngram, 1000)
        assert cut.positions(ngram).tolist() == whole.positions(ngram).tolist()


@pytest.mark.parametrize("added", [1, 30])
def test_adding_files_gives_the_table_of_a_fresh_index(tmp_path, monkeypatch, added):
    files = write_each(tmp_path, random_documents(6), 10)
    new = write(tmp_path, "new.txt", [*random_documents(7, added), "洪荒" * 3])
    fresh = build_index([*files, new], tmp_path / "fresh")
    old = build_index(files, tmp_path / "grown", shard_size=500)
    tries, count = [], counting.count_windows
    monkeypatch.setattr(counting, "count_windows", lambda *a: tries.append(a[1].name) or count(*a))
    grown = build_index(new, tmp_path / "grown")
    assert columns(grown) == columns(fresh)
    assert grown.manifest.shards[:-1] == old.manifest.shards
    assert sum(name.startswith("newcomers") for name in tries) == len(old.shards)


def test_added_text_may_give_one_character_many_new_neighbours(tmp_path):
    old = write(tmp_path, "old.txt", ["的的的"])
    new = write(tmp_path, "new.txt", [f"{chr(code)}的" for code in range(0x5000, 0x5800)] * 3)
    build_index(old, tmp_path / "grown")
    grown = build_index(new, tmp_path / "grown")
    assert columns(grown) == columns(build_index([old, new], tmp_path / "fresh"))


def test_scan_finds_the_rows_of_running_text(tmp_path):
    table = build_index(write(tmp_path, "a.txt", random_documents(8)), tmp_path / "index").ngrams
    codes = to_codes(random_documents(9)[0] + "无天地")
    for length, rows in enumerate(table.scan(codes), 1):
        windows = np.lib.stride_tricks.sliding_window_view(codes, length)
        assert rows.tolist() == table.find(windows).tolist() + [-1] * (length - 1)


def test_a_corpus_without_han_has_an_empty_table(tmp_path):
    table = build_index(write(tmp_path, "a.txt", ["abc abc abc"]), tmp_path / "index").ngrams
    assert len(table) == 0
    assert table.find(to_codes("天地")[None]).tolist() == [-1]
    assert table[4].codes.shape == (0, 4)
    assert len(table[4].prefix) == 0


@pytest.mark.parametrize(
    ("text", "message"), [("天" * 9, "One item"), (HAN * 3, "`min_frequency=`")]
)
def test_counts_that_would_overflow_are_refused(tmp_path, monkeypatch, text, message):
    monkeypatch.setattr(counting, "MAX_COUNT", 8)
    with pytest.raises(InputError, match=message):
        build_index(write(tmp_path, "a.txt", [text]), tmp_path / "index")
