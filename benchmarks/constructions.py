"""Colson's English constructions on the Brown corpus, checked against regular expressions."""

import os
import re
import tempfile
from pathlib import Path

from spacy_qie.corpus.indexing import build_index
from spacy_qie.pipeline.word_reader import WordReader

from .common import parser, print_table

PAST = "VBD|BED|BEDZ|DOD|HVD"  # Brown tags be, do and have apart from other verbs
# Each pattern with the paper's score and frequency.
CONSTRUCTIONS = {
    "the more …{8} the more": (0.64, 1332),
    "it is …{4} ADJ …{4} what": (0.12, 428),
    "it is …{4} amazing …{4} what": (0.52, 11),
    "NOUN VERB …{5} NOUN …{5} NOUN": (0.27, 163979),
    f"all PRON …{{7}} {PAST} …{{7}} {PAST}": (0.29, 460),
    "VERB …{3} NOUN …{3} ADP": (0.31, 212001),
    "as ADJ as …{2} NOUN": (0.53, 429),
}
Token = tuple[str, str, str]


def read_brown(nltk_data: Path) -> list[list[list[Token]]]:
    """Documents of sentences of words, each with its universal tag and its Brown tag."""
    if not (nltk_data / "corpora" / "brown").is_dir():
        raise SystemExit(f"{nltk_data} lacks corpora/brown: set NLTK_DATA or --nltk-data")
    table = (nltk_data / "taggers" / "universal_tagset" / "en-brown.map").read_text("utf-8")
    universal = dict(line.split()[:2] for line in table.splitlines() if line.strip())

    def token(text: str) -> Token:
        word, tag = text.rsplit("/", 1)
        return word, universal.get(tag.upper(), "X"), re.sub("-(TL|HL|NC)", "", tag.upper())

    files = sorted((nltk_data / "corpora" / "brown").glob("c[a-r][0-9][0-9]"))
    lines = (filter(str.strip, file.read_text("utf-8").splitlines()) for file in files)
    return [[list(map(token, line.split())) for line in document] for document in lines]


def write_conllu(documents: list[list[list[Token]]], path: Path) -> None:
    with path.open("w", encoding="utf-8") as stream:
        for document in documents:
            stream.write("# newdoc\n")
            for sentence in document:
                for number, (word, pos, tag) in enumerate(sentence, 1):
                    stream.write(f"{number}\t{word}\t_\t{pos}\t{tag}\t_\t_\t_\t_\t_\n")
                stream.write("\n")


def regex_count(text: str, pattern: str, widening: int) -> int:
    """The starts of `pattern` in a text of ` word/POS/TAG` tokens, one document a line."""

    def part(source: str) -> str:
        if gap := re.fullmatch(r"…\{(\d+)\}", source):
            return rf"(?: \S+){{0,{int(gap[1]) * widening}}}?"
        if source.isupper():
            return rf" \S+/(?:(?:{source})/[^\s/]+|(?:{source}))(?!\S)"
        return rf" {source}/[^\s/]+/[^\s/]+"

    return len(re.findall(f"(?={''.join(map(part, pattern.split()))})", text))


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument(
        "--nltk-data", type=Path, default=os.environ.get("NLTK_DATA", Path.home() / "nltk_data")
    )
    documents = read_brown(arguments.parse_args().nltk_data)
    text = "\n".join(
        "".join(f" {word.lower()}/{pos}/{tag}" for words in document for word, pos, tag in words)
        for document in documents
    )
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        write_conllu(documents, file := Path(folder) / "brown.conllu")
        index = build_index(file, Path(folder) / "index", reader=WordReader(), table=False)
        for pattern, (score, frequency) in CONSTRUCTIONS.items():
            found = index.query(pattern, fillers=0, lines=0)
            rows.append(
                [
                    f"`{pattern}`".replace("|", r"\|"),
                    f"{found.frequency:,} / {found.window_frequency:,}",
                    f"{regex_count(text, pattern, 1):,} / {regex_count(text, pattern, 10):,}",
                    "none" if found.score is None else f"{found.score:.2f}",
                    f"{score:.2f}",
                    f"{frequency:,}",
                ]
            )
    header = ["pattern", "counts", "by regex", "cpr", "paper's cpr", "paper's frequency"]
    print_table("Constructions in the Brown corpus", header, rows)


if __name__ == "__main__":
    main()
