import json
import math

import pytest

from spacy_qie.errors import InputError, MissingError, StorageError
from spacy_qie.idiomaticity.inventory import Inventory, Sense
from spacy_qie.idiomaticity.opacity import read_labels
from spacy_qie.text.folding import Folding
from spacy_qie.training.scores.cache import Cache

SEA = [Sense("鹹水。", (("去", "海", "邊"),))]
ENTRIES = [
    {
        "title": "海",
        "readings": [
            {"senses": [{"def": "鹹水。", "examples": ["如：「去海邊」。"]}, {"def": "姓。"}]}
        ],
    },
    {"title": "大海", "synonyms": ["海洋", "汪洋大海"]},
]
PACK = {
    "%u6D77": {
        "t": "海",
        "h": [{"d": [{"f": "`鹹水~。", "e": ["`如~：「`去~`海邊~」。"]}, {"f": "`姓~。"}]}],
    },
    "%u5927%u6D77": {"t": "`大~`海~", "h": [{"d": [{"f": "`海~。", "s": "`海洋~,`汪洋大海~"}]}]},
}
CWN = {
    "海": [{"definition": "鹹水。", "examples": ["去<海>邊"], "relations": {}}],
    "大海": [{"definition": "海。", "examples": None, "relations": {"synonym": [["海洋", "01"]]}}],
}


def lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def inventory_of(folder, files, encoding="utf-8"):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding=encoding)
    return Inventory.from_disk(folder)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("file", "records", "name"),
    [
        ("dictionary.jsonl", ENTRIES, "open"),
        ("moedict/7.txt", [PACK], "open"),
        ("cwn_web_data_0.json", [CWN], "cwn"),
    ],
)
def test_every_format_gives_the_same_inventory(tmp_path, file, records, name, encoding):
    found = inventory_of(tmp_path, {file: lines(records)}, encoding)
    assert found == Inventory(name, {"海", "大海", "海洋"}, {("大海", "海洋")}, {"海": SEA})


def test_words_of_one_synset_are_related_across_wordnets(tmp_path):
    wordnets = {
        "omw/wn-data-cmn.tab": "# title\n00000001-a\tcmn:lemma\t美丽+的\n",
        "omw/wn-data-qcn.tab": "00000001-a\tqcn:lemma\t漂亮\n",
    }
    found = inventory_of(tmp_path, {"dictionary.jsonl": lines(ENTRIES[:1]), **wordnets})
    assert {pair for pair in found.relations if len(set(pair)) == 2} == {
        ("美丽", "漂亮"),
        ("漂亮", "美丽"),
    }


def test_spellings_that_fold_alike_pool_their_senses():
    hair, send, grow = (Sense(definition, ()) for definition in ("hair", "send", "grow"))
    inventory = Inventory("open", entries={"髮": [hair], "發": [send, grow]})
    assert inventory.senses(Folding.standard()) == {"发": [send, grow, hair]}


@pytest.mark.parametrize(
    ("file", "text", "error", "message"),
    [
        ("other.txt", "", MissingError, "no sense inventory"),
        ("dictionary.jsonl", '{"title": "海"}\n{"word": 1}', InputError, "line 2"),
        (
            "dictionary.jsonl",
            '{"title": "海", "synonyms": "大洋", "antonyms": "陆"}',
            InputError,
            "line 1",
        ),
        ("cwn_web_data_0.json", "[" * 5000, InputError, "fetch it again"),
        ("moedict/0.txt", "<html>", InputError, "fetch it again"),
        ("cwn_web_data_0.json", "[1]", InputError, "fetch it again"),
    ],
)
def test_a_missing_or_broken_inventory_gets_one_line(tmp_path, file, text, error, message):
    with pytest.raises(error, match=message):
        inventory_of(tmp_path, {file: text})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("画蛇添足\t1\n尽善尽美\t2\n", "line 2"),
        ("画蛇添足\t1\n", "needs both"),
        ("画蛇添足\t\t0\n尽善尽美\t0\t1\n", "line 1"),
        ("画蛇添足\t1\n尽善尽美\t0\n画蛇添足\t0\n", "line 3: .* other label"),
        ("画蛇添足\t1\n" + "长" * 600 + "\t0\n", "line 2"),
    ],
)
def test_bad_opacity_labels_are_refused(tmp_path, text, message):
    (tmp_path / "labels.tsv").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_labels(tmp_path / "labels.tsv")


@pytest.mark.bert
def test_the_graph_weights_edges_by_log_frequency(index_of):
    graph = pytest.importorskip("spacy_qie.training.scores.graph")
    index = index_of("大海，" * 4 + "海洋，" * 8)
    inventory = Inventory("open", {"大海", "海洋", "海角"}, {("大海", "海洋"), ("大海", "海角")})

    def edges(links):
        found = graph.build_graph(inventory, index, links).edges(data="weight")
        return {" ".join(sorted(ends)): round(math.exp(weight), 2) for *ends, weight in found}

    first = {"大海 海洋": round(32**0.5, 2), "大 大海": 4, "海 海洋": 8}
    assert edges("first") == first
    assert edges("both") == first | {"大海 海": 4, "洋 海洋": 8}


def test_the_cache_outlives_its_object_and_reports_damage(tmp_path):
    Cache(tmp_path).put({"kept": b"1"})
    assert Cache(tmp_path).get(["kept", "other"]) == {"kept": b"1"}
    Cache(tmp_path).path.write_text("not a database" * 100)
    with pytest.raises(StorageError, match="delete it"):
        Cache(tmp_path).get(["kept"])
