"""The detector against People's Daily, misspelt idioms and each genre, and its speed."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate, islice
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.matcher import PhraseMatcher
from spacy.tokens import Span

from spacy_qie.files.records import find_files, read_jsonl, read_lines
from spacy_qie.training.lexicon.dictionaries import read_listings

from .common import Tagged, parser, peoples_daily, print_table, race
from .speed import each, piped

NAME_TAGS = {"nr", "ns", "nt", "nz"}
Labels = dict[tuple[int, int], str]


def tagged_texts(paragraphs: Sequence[Tagged]) -> Iterator[tuple[str, Labels]]:
    for paragraph in paragraphs:
        ends = accumulate(len(word) for word, _ in paragraph)
        tags = {
            (end - len(word), end): tag for end, (word, tag) in zip(ends, paragraph, strict=True)
        }
        yield "".join(word for word, _ in paragraph), tags


def labeller(nlp: Language) -> Callable[[str], Labels]:
    def label(text: str) -> Labels:
        doc = nlp(text)
        return {(span.start_char, span.end_char): span.label_ for span in doc.spans["qie"]}

    return label


def compare(
    found: Sequence[Labels], gold: Sequence[Labels], label: str, right: set[str], neutral: set[str]
) -> tuple[float, float, float]:
    """Precision, recall and F1 of the spans of four characters against tokens with `right` tags."""
    hits = guesses = wanted = 0
    for spans, tags in zip(found, gold, strict=True):
        met = [tags.get(edges) for edges, own in spans.items() if own == label and _is_four(edges)]
        hits += sum(tag in right for tag in met)
        guesses += sum(tag not in neutral for tag in met)
        wanted += sum(tag in right and _is_four(edges) for edges, tag in tags.items())
    return hits / guesses, hits / wanted, 2 * hits / (guesses + wanted)


def listed(labels: Mapping[str, str], texts: Sequence[str]) -> list[Labels]:
    """What a plain list finds: every four characters that it holds, whatever their context."""
    return [
        {
            (i, i + 4): labels[text[i : i + 4]]
            for i in range(len(text) - 3)
            if text[i : i + 4] in labels
        }
        for text in texts
    ]


def against_tags(model: str, paragraphs: Sequence[Tagged]) -> None:
    texts, gold = zip(*tagged_texts(paragraphs), strict=True)
    nlp = spacy.load(model)
    xinhua = {
        each.text: "IDIOM" for each in read_listings(None).values() if "xinhua" in each.sources
    }
    lexicon = {
        form: entry.label
        for entry in nlp.get_pipe("qie_detector").entries()
        for form in (entry.text, *entry.variants, *entry.misspellings)
    }
    off = {"components": {"qie_detector": {"unseen": False, "misspellings": False}}}
    systems = {
        "the Xinhua list": listed(xinhua, texts),
        "our lexicon as a plain list": listed(lexicon, texts),
        "`unseen` and `misspellings` off": list(
            map(labeller(spacy.load(model, config=off)), texts)
        ),
        "the detector": list(map(labeller(nlp), texts)),
    }
    questions = {
        "IDIOM against `i`": ({"IDIOM"}, {"i"}, {"l"}),
        "PREFAB against `l`": ({"PREFAB"}, {"l"}, {"i"}),
        "PROPER against `nr`, `ns`, `nt`, `nz`": ({"PROPER"}, NAME_TAGS, set()),
        "IDIOM or PREFAB against `i` or `l`": ({"IDIOM", "PREFAB"}, {"i", "l"}, set()),
    }
    rows = []
    for question, (labels, right, neutral) in questions.items():
        for name, found in systems.items():
            asked = [{edges: "ANY" for edges in spans if spans[edges] in labels} for spans in found]
            if any(asked):
                rows.append((f"{question}: {name}", *compare(asked, gold, "ANY", right, neutral)))
    print_table("People's Daily 1998", ["", "precision", "recall", "F1"], rows)
    matches = Counter(span._.match for doc in nlp.pipe(texts) for span in doc.spans["qie"])
    rates = [
        (match, matches[match], matches[match] * 20_000 / sum(map(len, texts)))
        for match in ("misspelt", "variant")
    ]
    print_table(
        "Other spellings in People's Daily", ["match", "spans", "in 20,000 characters"], rates
    )


def misspellings(nlp: Language, path: Path) -> None:
    outcomes: Counter[str] = Counter()
    for _, case in read_jsonl(path):
        doc = nlp(case["text"])
        forms = {(s.start_char, s.end_char): s._.canonical for s in doc.spans["qie"]}
        form = forms.get((case["start"], case["end"]))
        outcomes[
            "right"
            if form == case["idiom"]
            else "kept"
            if form == case["written"]
            else "other"
            if form
            else "missed"
        ] += 1
    names = {
        "right": "the right canonical form",
        "kept": "taken as written",
        "other": "another idiom",
        "missed": "not found",
    }
    rows = [(name, outcomes[key], outcomes[key] / outcomes.total()) for key, name in names.items()]
    print_table(path.name, ["outcome", "cases", "share"], rows)


def genres(nlp: Language, corpus: Path) -> None:
    rows = []
    for path in find_files(corpus):
        if Path(path).name.startswith(("news", "speech", "reviews")):
            lines = list(islice(filter(None, read_lines(path)), 3000))
            texts = random.Random(0).sample(lines, min(len(lines), 600))
            counts: Counter[str] = Counter()
            for doc in nlp.pipe(texts):
                for span in doc.spans["qie"]:
                    counts.update([span.label_, span._.match])
                    if span.label_ == "IDIOM" and span._.match != "unseen":
                        counts.update(listed=1, scored=_is_scored(span))
            size = sum(map(len, texts))
            rates = [
                f"{counts[key] * 1000 / size:.1f}"
                for key in ("IDIOM", "PREFAB", "PROPER", "unseen")
            ]
            rows.append(
                (Path(path).name.split(".")[0], *rates, counts["scored"] / max(counts["listed"], 1))
            )
    header = [
        "text",
        "IDIOM",
        "PREFAB",
        "PROPER",
        "of these, unseen",
        "listed idioms with three scores",
    ]
    print_table("Spans in 1,000 characters", header, rows)


def speed(nlp: Language, paragraphs: Sequence[Tagged]) -> None:
    """Against spaCy's own ways to look a list up, with the same lexicon, on the same Docs."""
    detector, matcher = nlp.get_pipe("qie_detector"), PhraseMatcher(nlp.vocab)
    ruler = nlp.create_pipe("span_ruler", config={"spans_key": "qie"})
    for entry in detector.entries():
        matcher.add(entry.label, [nlp.make_doc(entry.text)])
    with nlp.select_pipes(enable=[]):
        ruler.add_patterns(
            [{"label": each.label, "pattern": each.text} for each in detector.entries()]
        )
    texts = [text for text, _ in tagged_texts(paragraphs[:1500])]
    sizes = {
        "sentences": [each for text in texts for each in text.split("。") if each],
        "paragraphs": texts,
        "one text": ["\n".join(texts)],
    }

    def look_up(doc: spacy.tokens.Doc) -> None:
        doc.spans["qie"] = matcher(doc, as_spans=True)

    rows = []
    for name, inputs in sizes.items():
        docs = list(map(nlp.make_doc, inputs))
        runners = piped(detector, docs), piped(ruler, docs), each(look_up, docs)
        times = race(dict(enumerate(runners)), 3)
        rows.append(
            (name, *(f"{sum(map(len, inputs)) / time / 1e6:.1f}" for time in times.values()))
        )
    print_table(
        "Million characters a second",
        ["input", "qie_detector", "span_ruler", "PhraseMatcher"],
        rows,
    )


def _is_four(edges: tuple[int, int]) -> bool:
    return edges[1] - edges[0] == 4


def _is_scored(span: Span) -> bool:
    names = ("variation", "compoundness", "compositeness")
    return all(Span.has_extension(name) and span._.get(name) is not None for name in names)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--dev", action="store_true", help="use the development data")
    args = arguments.parse_args()
    paragraphs, nlp = peoples_daily()[not args.dev], spacy.load(args.model)
    against_tags(args.model, paragraphs)
    misspellings(
        nlp, args.data / "gold" / f"misspelt_idioms_lemon.{'dev' if args.dev else 'test'}.jsonl"
    )
    genres(nlp, args.data / "corpus")
    speed(nlp, paragraphs)


if __name__ == "__main__":
    main()
