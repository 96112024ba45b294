"""The pipeline's scores: the paper's examples and groups, coverage, opacity and speed."""

import time
from collections import defaultdict

import numpy as np
import spacy
from sklearn.metrics import roc_auc_score

from spacy_qie.idiomaticity.opacity import read_labels
from spacy_qie.idiomaticity.scores import SCORES
from spacy_qie.idiomaticity.variation import count_variation

from ._needs import training_index
from .common import parser, peoples_daily, print_table, race

EXAMPLES = ("狂風驟雨", "刮目相看", "虎頭蛇尾", "來龍去脈", "滄海桑田", "盡善盡美")
COUNTED = 10_000


def cell(value):
    return "none" if value is None else f"{value:.4f}"


def examples(nlp):
    for idiom in EXAMPLES:
        doc = nlp(f"這真是{idiom}。")
        (span,) = doc.spans["qie"]
        ranks = span._.percentiles
        cells = (f"{cell(span._.get(name))} ({ranks.get(name, np.nan):.0f})" for name in SCORES)
        yield span.text, span.label_, *cells


def groups(entries, pipe):
    by_label = defaultdict(list)
    for entry in entries:
        by_label[entry.label].append(pipe.scores(entry.text))
    for label, scores in by_label.items():
        columns = np.array(scores, float).T
        cells = (f"{np.nanmean(c):.4f} ({np.mean(~np.isnan(c)):.0%})" for c in columns)
        yield label, len(scores), *cells


def coverage(docs):
    spans = [span for doc in docs for span in doc.spans["qie"] if span.label_ == "IDIOM"]
    listed = [span for span in spans if span._.match != "unseen"]
    distinct = {span._.canonical: span for span in listed}.values()
    for name, chosen in {"occurrences": listed, "distinct idioms": distinct}.items():
        scored = [all(span._.get(score) is not None for score in SCORES[:3]) for span in chosen]
        yield name, len(scored), np.mean(scored)


def opacity(nlp, labels, fitted):
    """An idiom counts as the lexicon's if it is a standard form or a listed variant of one."""
    detector, pipe = nlp.get_pipe("qie_detector"), nlp.get_pipe("qie_idiomaticity")
    entries = {idiom: detector.lookup(idiom) for idiom in labels}
    scores = {i: pipe.scores(e.text) for i, e in entries.items() if e and e.label == "IDIOM"}
    seen = {entry.text for entry in map(detector.lookup, fitted) if entry}
    subsets = {
        "opacity": ("opacity", list(scores)),
        "opacity, idioms that the corpus lacks": (
            "opacity",
            [idiom for idiom, own in scores.items() if own.variation is None],
        ),
        "opacity, idioms with no form among the fitted": (
            "opacity",
            [idiom for idiom in scores if entries[idiom].text not in seen],
        ),
        "compositeness": ("compositeness", list(scores)),
    }
    for title, (name, idioms) in subsets.items():
        values = {i: value for i in idioms if (value := getattr(scores[i], name)) is not None}
        auc = roc_auc_score([labels[idiom] for idiom in values], list(values.values()))
        yield title, len(idioms), len(values) / len(idioms), auc


def speed(pipe, docs, index, entries):
    texts = [entry.text for entry in entries[:COUNTED]]
    count_variation(index, texts[:1])  # compiles
    start = time.perf_counter()
    count_variation(index, texts)
    yield (
        f"variation of the {len(texts):,} most frequent expressions",
        f"{time.perf_counter() - start:.1f} s",
    )

    def score(docs, forget=False):
        if forget:
            pipe.use_index(None)
        for doc in docs:
            pipe(doc)

    marked, plain = ([doc for doc in docs if bool(doc.spans["qie"]) == b] for b in (True, False))
    spans, data = sum(len(doc.spans["qie"]) for doc in marked), pipe.to_bytes()
    best = race(
        {
            "load": lambda: type(pipe)().from_bytes(data),
            "new": lambda: score(marked, forget=True),
            "met": lambda: score(marked),
            "plain": lambda: score(plain),
        }
    )
    yield "loading `qie_idiomaticity`", f"{best['load'] * 1e3:.0f} ms"
    yield "a Doc without spans", f"{best['plain'] / len(plain) * 1e6:.1f} µs"
    yield "a span, in a month of news", f"{best['new'] / spans * 1e6:.1f} µs"
    yield "a span whose expression was met before", f"{best['met'] / spans * 1e6:.1f} µs"
    pipe.use_index(index)
    pipe.scores("一无所有的")  # compiles
    sample, start = texts[:: len(texts) // 100 or 1], time.perf_counter()
    for text in sample:
        pipe.scores(text)
    yield (
        "a new expression, with the index attached",
        f"{(time.perf_counter() - start) / len(sample) * 1e3:.0f} ms",
    )


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--only", choices=["quality", "speed"])
    options = arguments.parse_args()
    nlp = spacy.load(options.model)
    pipe = nlp.get_pipe("qie_idiomaticity")
    entries = sorted(nlp.get_pipe("qie_detector").entries(), key=lambda entry: -entry.frequency)
    docs = list(nlp.pipe("".join(word for word, _ in words) for words in peoples_daily()[1]))
    if options.only != "speed":
        print_table(
            "The paper's idioms: score (percentile)", ["idiom", "label", *SCORES], examples(nlp)
        )
        print_table(
            "The lexicon: mean (share scored)", ["label", "size", *SCORES], groups(entries, pipe)
        )
        print_table(
            "Listed idioms in People's Daily", ["", "count", "with all three"], coverage(docs)
        )
        gold = options.data / "gold"
        labels = [read_labels(gold / f"moe_figurative_proxy.{s}.tsv") for s in ("test", "dev")]
        print_table(
            "Figurative or plain", ["score", "idioms", "scored", "AUC"], opacity(nlp, *labels)
        )
    if options.only != "quality":
        index = training_index(options)
        print_table("Speed", ["task", "time"], speed(pipe, docs, index, entries))


if __name__ == "__main__":
    main()
