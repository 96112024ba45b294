import json
import random
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_qie.files.records import read_jsonl
from spacy_qie.formats.prodigy.tasks import Doubt, most_uncertain

TEXT = "他🙂一丝不苟，𠮷先生  去了 巴基斯坦 。"


def records(output):
    return [json.loads(line) for line in output.splitlines()]


@pytest.fixture
def export(qie, save):
    def export(*texts):
        name = save("texts.jsonl", [{"text": text} for text in texts])
        return [
            task | {"answer": "accept"} for task in records(qie("annotate", name, "-f", "prodigy"))
        ]

    return export


class Imported:
    def __init__(self, folder):
        self.train, self.dev = (
            list(DocBin().from_disk(folder / f"{name}.spacy").get_docs(Vocab()))
            for name in ("train", "dev")
        )
        self.docs = {doc.text: doc for doc in self.train + self.dev}
        self.changes, self.train_changes = (
            {row["text"]: row["label"] for _, row in read_jsonl(folder / f"{name}.jsonl")}
            for name in ("changes", "train-changes")
        )
        self.notes = [(row["kind"], row["line"]) for _, row in read_jsonl(folder / "report.jsonl")]

    def spans(self, text, key="qie"):
        return [(span.text, span.label_) for span in self.docs[text].spans[key]]

    def is_partial(self, text):
        return bool(self.docs[text].spans["qie"].attrs.get("partial"))


@pytest.fixture
def read_back(qie, save):
    def read_back(tasks, *options):
        qie("import", "annotations", save("answers.jsonl", tasks), "-o", "data", *options)
        return Imported(Path("data"))

    return read_back


def test_spans_start_and_end_on_the_tasks_tokens(export):
    [task] = export(TEXT, " ")
    tokens = task["tokens"]
    assert "".join(token["text"] + " " * token["ws"] for token in tokens) == TEXT
    assert [token["id"] for token in tokens] == list(range(len(tokens)))
    assert all(TEXT[token["start"] : token["end"]] == token["text"] for token in tokens)
    assert [span["text"] for span in task["spans"]] == ["一丝不苟", "巴基斯坦"]
    for span in task["spans"]:
        edges = tokens[span["token_start"]]["start"], tokens[span["token_end"]]["end"]
        assert edges == (span["start"], span["end"])


def test_an_old_answer_does_not_reach_a_new_task(qie, save):
    old = {"text": TEXT, "answer": "accept", "_task_hash": 1, "meta": {"id": 7}}
    [task] = records(qie("annotate", save("old.jsonl", [old]), "-f", "prodigy"))
    assert task.keys() & old.keys() == {"text", "meta"}
    assert task["meta"] == {"id": 7}


def test_a_records_own_answer_and_options_survive(qie, save, read_back):
    exam = {"text": "她画蛇添足。", "options": ["对", "错"], "answer": "对"}
    [task] = records(qie("annotate", save("exam.jsonl", [exam]), "-f", "prodigy"))
    assert (task["input_options"], task["input_answer"]) == (["对", "错"], "对")
    assert not {"options", "answer"} & task.keys()
    imported = read_back([task | exam | {"answer": "accept"}])
    assert imported.spans(exam["text"]) == [("画蛇添足", "IDIOM")]


def test_a_text_over_spacys_own_limit_is_imported(read_back, pipeline):
    pipeline.max_length = 10
    assert len(read_back([{"text": "好" * 11, "answer": "accept"}]).docs) == 1


def test_export_and_import_lose_nothing(export, read_back, nlp):
    chance = random.Random(0)
    pieces = [
        "化险为夷",
        "好久不見",
        "他说",
        "🙂",
        "👨‍👩‍👧",
        "𠮷㐬",
        " ",
        "  ",
        "\n",
        "\u3000",
        "e\u0301",
        "<b>",
        "，",
    ]
    texts = {"".join(chance.choices(pieces, k=8)) + "。" * chance.randrange(2) for _ in range(200)}
    imported = read_back(export(*sorted(texts)))
    assert imported.docs.keys() == texts
    for text, doc in imported.docs.items():
        ours = nlp(text)
        assert [(t.text, t.whitespace_) for t in doc] == [(t.text, t.whitespace_) for t in ours]
        assert imported.spans(text) == [(span.text, span.label_) for span in ours.spans["qie"]]
    assert imported.notes == []
    assert 20 < len(imported.dev) < 60


def test_only_accepted_tasks_are_learned(export, read_back, qie):
    tasks = export("他化险为夷。", "她画蛇添足。", "你一丝不苟。", "我刮目相看。")
    for task, answer in zip(tasks, ["accept", "reject", "ignore", None], strict=True):
        task["answer"] = answer
    imported = read_back(tasks)
    assert (list(imported.docs), imported.changes) == (["他化险为夷。"], {})
    assert qie.messages.startswith("1 accepted, 1 rejected, 1 ignored, 1 unanswered")
    assert len(read_back(tasks, "--accept-unanswered").docs) == 2
    with pytest.raises(SystemExit, match=r"1 unanswered.*--accept-unanswered"):
        read_back(tasks[3:])


def test_added_deleted_and_relabelled_spans_change_the_lexicon(export, read_back):
    added, deleted, relabelled = tasks = export("今天猫咪开会。", "她画蛇添足。", "好久不见！")
    added["spans"] = [{"start": 2, "end": 6, "label": "IDIOM"}]
    deleted["spans"] = []
    relabelled["spans"][0]["label"] = "IDIOM"
    imported = read_back(tasks)
    assert imported.changes == {"猫咪开会": "IDIOM", "画蛇添足": "NONE", "好久不见": "IDIOM"}
    [held_out] = imported.dev
    assert imported.train_changes.keys() == {t for t in imported.changes if t not in held_out.text}


def test_what_was_never_suggested_is_not_removed(read_back):
    assert read_back([{"text": "她画蛇添足。", "answer": "accept"}]).changes == {}


def test_a_binary_rejection_is_about_its_span(export, read_back):
    [task] = export(text := "她画蛇添足。")
    imported = read_back([task | {"_view_id": "ner", "answer": "reject"}])
    assert imported.spans(text, "qie_rejected") == [("画蛇添足", "NONE")]
    assert imported.is_partial(text)


def question(label, answer, /, **more):
    span = {"start": 1, "end": 5, "label": label}
    return {"text": "她画蛇添足，他化险为夷。", "spans": [span], "answer": answer, **more}


@pytest.mark.parametrize(
    "more",
    [
        {},
        {"tokens": list("她画蛇添足，他化险为夷。"), "_task_hash": 1},
        {"label": "IDIOM"},
        {"label": "IDIOM", "_view_id": "classification"},
        {"label": "SPORTS", "_view_id": "ner"},
    ],
)
def test_a_rejection_is_kept_with_or_without_a_view(read_back, more):
    imported = read_back([task := question("IDIOM", "reject", **more)])
    assert imported.changes == {"画蛇添足": "NONE"}
    assert imported.is_partial(task["text"])


def test_a_yes_without_a_view_says_nothing_of_the_other_spans(read_back):
    first = question("IDIOM", "accept")
    imported = read_back([first, first | {"spans": [{"start": 7, "end": 11, "label": "IDIOM"}]}])
    assert [doc.spans["qie"][0].text for doc in imported.train] == ["画蛇添足", "化险为夷"]
    assert imported.is_partial(first["text"])


@pytest.mark.parametrize(
    "task",
    [
        question("IDIOM", "reject", label="SPORTS", _view_id="classification"),
        question("IDIOM", "reject", label="SPORTS"),
        question("IDIOM", "reject", label="PROPER"),
        question("PREFAB", "accept", label="SPORTS"),
        question("PROPER", "reject", _view_id="ner"),
        {"text": "她画蛇添足。", "label": "SPORTS", "answer": "accept"},
    ],
)
def test_an_answer_about_another_label_leaves_the_idiom_alone(read_back, task):
    imported = read_back([task, {"text": "下雨了。", "answer": "accept"}])
    assert (list(imported.docs), imported.changes) == (["下雨了。"], {})
    assert imported.notes == [("unusable", 1)]


def test_duplicates_count_once_and_conflicts_not_at_all(export, read_back):
    first, second = export("他化险为夷。", text := "她画蛇添足。")
    tasks = [first, first, second, second | {"spans": []}]
    imported = read_back(tasks)
    assert (len(imported.train + imported.dev), imported.changes) == (1, {})
    assert imported.notes == [("duplicate", 2), ("conflicting", 4)]
    assert read_back(tasks, "--latest").spans(text) == []


def test_contexts_that_disagree_leave_the_lexicon_alone(export, read_back):
    kept, deleted = export("她画蛇添足。", "別畫蛇添足了。")
    imported = read_back([kept, deleted | {"spans": []}], "--dev-share", "0")
    assert (len(imported.train), imported.changes, imported.notes) == (2, {}, [("conflicting", 2)])


@pytest.mark.parametrize("drop", [(), ("text",), ("text", "token_start", "token_end")])
def test_a_browsers_utf16_offsets_are_understood(export, read_back, drop):
    [task] = export(TEXT)
    for item in task["spans"] + task["tokens"]:
        item.update(
            {edge: len(TEXT[: item[edge]].encode("utf-16-le")) // 2 for edge in ("start", "end")}
        )
    task["spans"] = [{k: v for k, v in span.items() if k not in drop} for span in task["spans"]]
    imported = read_back([task])
    assert imported.spans(TEXT) == [("一丝不苟", "IDIOM"), ("巴基斯坦", "PROPER")]
    assert (imported.notes, imported.changes) == ([], {})


@pytest.mark.parametrize("spell", [float, str])
def test_offsets_that_went_through_a_data_frame_are_understood(read_back, spell):
    span = {"start": spell(1), "end": spell(5), "label": "IDIOM"}
    imported = read_back([{"text": "她画蛇添足。", "spans": [span], "answer": "accept"}])
    assert imported.spans("她画蛇添足。") == [("画蛇添足", "IDIOM")]


def test_a_span_inside_a_token_is_used_and_reported(read_back):
    text = "真是猫咪开会啊"
    task = {"text": text, "tokens": [{"text": "真是猫"}, {"text": "咪开会啊"}], "answer": "accept"}
    imported = read_back([task | {"spans": [{"start": 2, "end": 6, "label": "idiom"}]}])
    assert [token.text for token in imported.docs[text]] == ["真是", "猫", "咪开会", "啊"]
    assert (imported.spans(text), imported.notes) == ([("猫咪开会", "IDIOM")], [("misaligned", 1)])


@pytest.mark.parametrize(
    ("extra", "kind"),
    [
        ([{"start": 50, "end": 54, "label": "IDIOM"}], "misaligned"),
        ([{"start": 0, "end": 1, "text": "她", "label": "IDIOM"}], "misaligned"),
        ([{"start": 0, "end": 1, "label": "PERSON"}], "unusable"),
        ([{"start": 0, "end": 1, "label": name} for name in ("IDIOM", "PROPER")], "conflicting"),
    ],
)
def test_a_span_that_cannot_be_used_is_reported(export, read_back, extra, kind):
    [task] = export(text := "他，化险为夷。")
    imported = read_back([task | {"spans": task["spans"] + extra}])
    assert (imported.spans(text), imported.notes) == ([("化险为夷", "IDIOM")], [(kind, 1)])
    assert imported.is_partial(text)


@pytest.mark.parametrize(
    "damage", [{"text": None}, {"answer": "maybe"}, {"spans": "none"}, {"qie_suggested": [[1]]}]
)
def test_a_bad_task_names_its_line(export, read_back, damage):
    [task] = export(TEXT)
    with pytest.raises(SystemExit, match=r"answers\.jsonl, line 2"):
        read_back([task, task | damage])
    assert not Path("data").exists()


def test_choices_come_most_uncertain_first_and_become_changes(qie, read_back, root):
    tasks = records(qie("export", "choices", root / "assets/sample/corpus", "--top", "5"))
    doubts = [task["meta"]["uncertainty"] for task in tasks]
    assert doubts == sorted(doubts, reverse=True)
    texts = [task["text"][span["start"] : span["end"]] for task in tasks for span in task["spans"]]
    assert texts == [task["spans"][0]["text"] for task in tasks]
    assert len(set(texts)) == 5
    labels = [option["id"] for option in tasks[0]["options"]]
    assert labels == ["IDIOM", "PREFAB", "PROPER", "NONE"]
    chosen = [[label] for label in labels] + [[]]
    imported = read_back(
        [t | {"answer": "accept", "accept": c} for t, c in zip(tasks, chosen, strict=True)]
    )
    assert imported.changes == dict(zip(texts, labels, strict=False))
    assert ("unusable", 5) in imported.notes
    assert all(map(imported.is_partial, imported.docs))


def test_pruning_keeps_the_most_uncertain():
    chance = random.Random(0)
    doubts = [Doubt(chance.random(), str(chance.randrange(99)), {"n": n}) for n in range(999)]
    best = {doubt.text: doubt for doubt in sorted(doubts)}
    assert most_uncertain(doubts, 7) == [doubt.task for doubt in sorted(best.values())[:-8:-1]]


def test_patterns_work_in_spacys_ruler(qie):
    patterns = records(qie("export", "patterns", "--label", "prefab"))
    assert {pattern["label"] for pattern in patterns} == {"PREFAB"}
    characters = spacy.blank("zh")
    characters.add_pipe("span_ruler").add_patterns(patterns)
    doc = characters("好久不见，換句話說")
    assert {"好久不见", "換句話說"} <= {span.text for span in doc.spans["ruler"]}
    with pytest.raises(SystemExit, match="check --label"):
        qie("export", "patterns", "--label", "VERB")


# The exports of doccano and Label Studio, and records of no known shape

CATS, OTHER, EMPTY = "今天猫咪开会。", "她画蛇添足。", "今天下雨。"
MARKED = [("猫咪开会", "IDIOM")]
ENTITY = {"id": 4, "label": "IDIOM", "start_offset": 2, "end_offset": 6}
REGION = {"start": 2, "end": 6, "text": "猫咪开会", "labels": ["IDIOM"]}


def annotation(*values, **more):
    result = [{"from_name": "label", "to_name": "text", "value": value} for value in values]
    return {"id": 1, "result": result, "was_cancelled": False, **more}


def studio(text, *annotations, **more):
    return {"id": 1, "data": {"text": text}, "annotations": list(annotations), **more}


def minimal(text, **more):
    return {"text": text, "id": 1, "annotator": 1, "annotation_id": 1, "lead_time": 2.5, **more}


@pytest.mark.parametrize(
    "record",
    [
        {"id": 1, "text": CATS, "label": [[2, 6, "IDIOM"]], "Comments": []},
        {"id": 1, "text": CATS, "labels": [[2, 6, "IDIOM"]], "annotation_approver": None},
        {"id": 1, "data": CATS, "label": [[2, 6, "IDIOM"]], "source": "news"},
        {"id": 1, "text": CATS, "entities": [ENTITY], "relations": []},
        {"id": 1, "text": CATS, "entities": [[2, 6, "IDIOM"]], "cats": ["news"]},
        {"id": 1, "data": CATS, "label": {"entities": [ENTITY], "relations": []}},
        {"text": CATS, "label": [[2, 6, "IDIOM"]], "answer": "accept"},
        {"text": CATS, "label": [[2, 6, "IDIOM"]], "spans": [{"start": 0, "end": 2}]},
        studio(CATS, annotation(REGION, {"choices": ["news"]})),
        studio(CATS, annotation(was_cancelled=True), annotation(REGION)),
        {"data": {"ner": CATS, "page": 3}, "completions": [annotation(REGION)]},
        minimal(CATS, ner=[REGION], source="news"),
        {"id": 1, "text": CATS, "label": [REGION]},
    ],
)
@pytest.mark.parametrize("options", [(), ("--accept-unanswered",)])
def test_each_shape_gives_its_spans(read_back, record, options):
    imported = read_back([record], *options)
    assert (imported.spans(CATS), imported.changes, imported.notes) == (MARKED, dict(MARKED), [])
    assert not imported.is_partial(CATS)


@pytest.mark.parametrize(
    "record",
    [
        {"text": OTHER, "ents": [[1, 5, "IDIOM"]]},
        {"text": OTHER, "ents": [[1, 5, "IDIOM"]], "answer": "accept"},
        {"text": OTHER, "ents": [{"start": 1, "end": 5}], "spans": {}, "tokens": []},
        {"text": OTHER, "tokens": list(OTHER), "tags": list("OBIIIO")},
        {"text": OTHER, "label": ["positive"]},
        {"text": OTHER, "label": {"IDIOM": {"画蛇添足": [[1, 4]]}}},
        {"text": OTHER, "label": [[1, 5, "IDIOM"], [1, 5]]},
        {"text": OTHER, "entities": [{"start_idx": 1, "end_idx": 4}], "labels": []},
        {"data": {"text": OTHER}, "annotations": [{"id": 1}]},
        {"data": {"text": OTHER}, "annotations": [[1, 5, "IDIOM"]]},
        {"sentence": OTHER},
        studio("", annotation(), data={"text": None, "source": "news"}),
    ],
)
def test_an_unknown_shape_is_refused_with_its_line(read_back, record):
    with pytest.raises(SystemExit, match=r"answers\.jsonl, line 2: [^\n]*$"):
        read_back([studio(CATS, annotation(REGION)), record], "--accept-unanswered")
    assert not Path("data").exists()


@pytest.mark.parametrize(
    "record",
    [
        {"text": OTHER},
        {"text": OTHER, "answer": "accept", "_view_id": "text"},
        studio(OTHER),
        studio(OTHER, predictions=[annotation(REGION)], drafts=[annotation(REGION)]),
        studio(OTHER, annotation(was_cancelled=True)),
        studio(OTHER, annotation({"choices": ["positive"]})),
        minimal(OTHER, annotation_id=None),
        minimal(OTHER, sentiment="positive"),
    ],
)
def test_what_is_no_answer_about_spans_teaches_nothing(read_back, record):
    imported = read_back([studio(CATS, annotation(REGION)), record], "--accept-unanswered")
    assert list(imported.docs) == [CATS]


@pytest.mark.parametrize("record", [studio(EMPTY, annotation()), minimal(EMPTY)])
def test_a_submitted_annotation_may_be_empty(read_back, record):
    imported = read_back([record])
    assert (imported.spans(EMPTY), imported.is_partial(EMPTY)) == ([], False)


def test_doccanos_unmarked_texts_count_only_on_request(read_back, qie):
    records = [{"text": CATS, "label": [[2, 6, "IDIOM"]]}, {"text": EMPTY, "label": []}]
    assert list(read_back(records).docs) == [CATS]
    assert qie.messages.startswith("1 accepted, 1 unanswered")
    assert read_back(records, "--accept-unanswered").spans(EMPTY) == []


def test_a_deleted_suggestion_is_learned_from_both_tools(read_back):
    data = {"text": OTHER, "qie_suggested": [[1, 5, "画蛇添足"]]}
    for record in (data | {"label": []}, studio("", annotation(), data=data), minimal(**data)):
        assert read_back([record], "--accept-unanswered").changes == {"画蛇添足": "NONE"}


def test_annotations_that_differ_conflict_and_the_latest_goes_by_time(read_back):
    new, old = {"updated_at": "2026-05-02T08:00:00Z"}, {"updated_at": "2026-05-01T08:00:00Z"}
    full = [studio(CATS, annotation(REGION, **new), annotation(**old))]
    for records in (full, [minimal(CATS, label=[REGION], **new), minimal(CATS, **old)]):
        imported = read_back([*records, minimal(EMPTY)])
        assert (list(imported.docs), imported.notes) == ([EMPTY], [("conflicting", 1)])
        assert read_back(records, "--latest").spans(CATS) == MARKED


@pytest.mark.parametrize("before", ["🙂今天", "𠮷说，", "🙂🙂🙂🙂"])
@pytest.mark.parametrize("idiom", ["猫咪开会", "画蛇添足"])
@pytest.mark.parametrize("in_units", [True, False])
def test_offsets_may_count_utf16_units(read_back, before, idiom, in_units):
    text = f"{before}{idiom}，真好。"
    start = len(before.encode("utf-16-le")) // 2 if in_units else len(before)
    region = {"start": start, "end": start + 4, "text": idiom, "labels": ["IDIOM"]}
    for record in (
        {"text": text, "label": [[start, start + 4, "IDIOM"]]},
        studio(text, annotation(region)),
    ):
        assert read_back([record]).spans(text) == [(idiom, "IDIOM")]


def test_where_both_ways_to_count_fit_doccanos_is_taken_and_reported(read_back):
    imported = read_back([{"text": (text := "🙂我和你"), "label": [[2, 3, "PROPER"]]}])
    assert imported.spans(text) == [("我", "PROPER")]
    assert ("misaligned", 1) in imported.notes


def test_the_text_field_is_named_where_it_is_unclear(read_back):
    records = [studio("", annotation(REGION), data={"title": "新闻", "body": CATS})]
    with pytest.raises(SystemExit, match=r"line 1: .*'title', 'body'.* --field"):
        read_back(records)
    assert read_back(records, "--field", "body").spans(CATS) == MARKED


@pytest.mark.parametrize("indent", [None, 2])
def test_a_folders_json_arrays_and_objects_are_read(qie, save, indent):
    Path("answers").mkdir()
    tasks = [studio(CATS, annotation(REGION)), studio(EMPTY, annotation())]
    save("answers/project.json", json.dumps(tasks, indent=indent), "utf-8-sig")
    save("answers/7.json", json.dumps(studio("[你好]", annotation()), indent=indent))
    save("answers/admin.jsonl", [{"text": OTHER, "label": [[1, 5, "IDIOM"]]}])
    qie("import", "annotations", "answers", "-o", "data")
    imported = Imported(Path("data"))
    assert imported.docs.keys() == {CATS, EMPTY, OTHER, "[你好]"}
    assert imported.spans(CATS) == MARKED


@pytest.mark.parametrize(("end", "line"), [("", 2), (',\n{"data": ', 3), (",\n7]", 3)])
def test_a_damaged_array_names_its_line(qie, save, end, line):
    name = save("cut.json", f"[\n{json.dumps(studio(CATS, annotation(REGION)))}{end}")
    with pytest.raises(SystemExit, match=rf"cut\.json, line {line}: "):
        qie("import", "annotations", name, "-o", "data")
