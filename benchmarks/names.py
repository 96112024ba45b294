"""Names and word classes beside the peers, which are all given Simplified text.

LAC is measured too if the variable LAC_PYTHON names a Python that has it.
"""

import os

import jieba
import jieba.posseg
import spacy

import spacy_qie
from spacy_qie.evaluation import as_tagged, class_accuracy, name_f1
from spacy_qie.files.tagged import Name, Tagged, read_tagged
from spacy_qie.training.teachers import voters

from .common import parser, print_table
from .gold_sets import newspaper, weibo, whole_people, written

ONTONOTES = {"PERSON": "PERSON", "ORG": "ORG", "GPE": "LOC", "LOC": "LOC", "FAC": "LOC"}


def with_spacy(name):
    nlp = spacy.load(name, exclude=["parser"])

    def tagged(doc):
        names = [
            Name(e.start, e.end, ONTONOTES[e.label_]) for e in doc.ents if e.label_ in ONTONOTES
        ]
        return Tagged([token.text_with_ws for token in doc], [token.pos_ for token in doc], names)

    return lambda texts: list(map(tagged, nlp.pipe(texts)))


def with_jieba(texts):
    return [voters.from_jieba_tags(*zip(*jieba.posseg.cut(text), strict=True)) for text in texts]


def peers():
    jieba.setLogLevel("WARNING")
    found = {"LAC": voters.lac(os.environ["LAC_PYTHON"])} if "LAC_PYTHON" in os.environ else {}
    for name in filter(spacy.util.is_package, ("zh_core_web_md", "zh_core_web_sm")):
        found[f"`{name}`"] = with_spacy(name)
    return found | {"`jieba.posseg`": with_jieba}


def main():
    arguments = parser(__doc__).parse_args()
    gold, zh = arguments.data / "gold", spacy_qie.load(arguments.model)
    sets = {
        "Wikipedia": list(read_tagged(gold / "entities" / "zh_gsd-ud-test.iob2.xz")),
        "Weibo": weibo(arguments.data),
        "Our sentences": written(),
        "News": newspaper(1)[::20],
        "UD GSD": list(read_tagged(gold / "ud" / "zh_gsd-ud-test.conllu.xz")),
    }
    systems = {"`zh_qie`": lambda texts: list(map(as_tagged, zh.analyze_batch(texts)))}
    for name, run in peers().items():
        systems[name] = lambda texts, run=run: run(list(map(voters.simplified, texts)))
    found = {
        system: {name: (own, run([each.text for each in own])) for name, own in sets.items()}
        for system, run in systems.items()
    }
    named = list(sets)[:3]
    rows = [
        [system, *(name_f1(*own[name]) for name in named), name_f1(*own["News"], ["PERSON"])]
        for system, own in found.items()
    ]
    print_table("Entity F1", ["", *named, "People in news"], rows)
    rows = [
        [system, *(whole_people(*own[n]) for n in list(sets)[:4])] for system, own in found.items()
    ]
    print_table("Personal names that are one token", ["", *list(sets)[:4]], rows)
    tagged = ["UD GSD", "Our sentences"]
    rows = [[system, *(class_accuracy(*own[n]) for n in tagged)] for system, own in found.items()]
    print_table("UPOS accuracy", ["", *tagged], rows)


if __name__ == "__main__":
    main()
