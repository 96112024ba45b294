"""Train again without a random fifth of the idioms, and count how many of them are still found.

They leave every dictionary, the tokenizer's word lists and the labels. The corpus stays.
"""

import random
import subprocess
import sys
import zlib
from pathlib import Path

import spacy

from spacy_qie.lexicon.entries import read_entries
from spacy_qie.text.folding import Folding

from ._needs import built
from .common import parser, peoples_daily, print_table
from .detector import compare, labeller, tagged_texts

LABELS = "assets/labels/expressions.tsv"


def choose(lexicon: Path, seed: int) -> list[str]:
    """A fifth of the idioms, in all their spellings."""
    idioms = (entry for entry in read_entries(lexicon) if entry.label == "IDIOM")
    chosen = (entry for entry in idioms if random.Random(f"{seed}{entry.text}").random() < 0.2)
    return [text for entry in chosen for text in (entry.text, *entry.variants, *entry.misspellings)]


def train(build: Path, dictionaries: Path, out: Path) -> None:
    """The workflow's steps. Those whose output is there are skipped."""
    index, exclude = build / "index", ["--exclude", out / "held_out.txt"]
    sources = ["--dictionaries", dictionaries, "--labels", LABELS, *exclude]
    parts = {name: out / name for name in ("tokenizer", "lexicon.jsonl", "evidence.npz")}
    tokenizer, lexicon, evidence = parts.values()
    shared = [index, "--tokenizer", tokenizer, "--evidence", evidence, *sources]
    steps = {
        "idioms.txt": ["spacy_qie", "train", "idioms", *sources, "-o"],
        "words": ["spacy_qie", "train", "words", *exclude, "-o"],
        "tokenizer": [
            *("spacy", "assemble", "configs/tokenizer.cfg", "--paths.index", index),
            *("--paths.gold", build / "labels", "--paths.word_lists", out / "words"),
            *("--paths.idioms", out / "idioms.txt"),
        ],
        "lexicon.jsonl": ["spacy_qie", "train", "lexicon", *shared, "-o"],
        "examples": ["spacy_qie", "train", "examples", *shared, "--lexicon", lexicon, "-o"],
        "detector": [
            *("spacy", "train", "configs/detector.cfg", "--paths.tokenizer", tokenizer),
            *(
                "--paths.train",
                out / "examples/train.spacy",
                "--paths.dev",
                out / "examples/dev.spacy",
            ),
            *("--paths.lexicon", lexicon, "--paths.evidence", evidence, "--output"),
        ],
    }
    for name, step in steps.items():
        if not (out / name).exists():
            command = (
                [*step[:3], out / name, *step[3:]] if name == "tokenizer" else [*step, out / name]
            )
            subprocess.run([sys.executable, "-m", *command], check=True, stdout=sys.stderr)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--seed", type=int, default=0)
    arguments.add_argument("--dev", action="store_true", help="use the development data")
    args = arguments.parse_args()
    built(args, "pipeline")
    # Named after what it starts from, so that a run resumes but never takes an older one's steps.
    out = args.build / f"unseen-{zlib.crc32((args.build / 'evidence.npz').read_bytes(), args.seed)}"
    listed = out / "held_out.txt"
    if not listed.exists():
        out.mkdir(parents=True, exist_ok=True)
        listed.write_text("\n".join(choose(args.build / "lexicon.jsonl", args.seed)), "utf-8")
    train(args.build, args.data / "lexicon", out)

    fold = Folding.standard()
    held_out = set(fold(listed.read_text("utf-8")).split())
    texts, gold = zip(*tagged_texts(peoples_daily()[not args.dev]), strict=True)
    rows = []
    for threshold in (0.4, 0.9):
        config = {"components": {"qie_detector": {"idiom_threshold": threshold}}}
        nlp = spacy.load(out / "detector" / "model-last", config=config)
        found = list(map(labeller(nlp), texts))
        labels = [
            spans.get((start, end))
            for text, tags, spans in zip(texts, gold, found, strict=True)
            for (start, end), tag in tags.items()
            if tag == "i" and end - start == 4 and fold(text[start:end]) in held_out
        ]
        shares = [sum(map(bool, labels)) / len(labels), labels.count("IDIOM") / len(labels)]
        rows.append((str(threshold), *shares, compare(found, gold, "IDIOM", {"i"}, {"l"})[0]))
    header = ["`idiom_threshold`", "found", "found as IDIOM", "precision of all IDIOM spans"]
    print_table(f"{len(labels)} held-out occurrences in People's Daily 1998", header, rows)


if __name__ == "__main__":
    main()
