"""Building a queryable index from one JSONL file: `qie index`, tokengrams and infini-gram.

Each runs as a process on all cores. The peers' imports, which take seconds, are left out of their
time; ours are not.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from spacy_qie.files.records import read_documents, write_jsonl

from .common import parser, print_table
from .scale import QIE, Cost, cost_of

# UTF-16 code units are the quickest way to the 16-bit tokens that tokengrams indexes.
TOKENGRAMS = """
import json, sys
from tokengrams import MemmapIndex
if len(sys.argv) > 1:
    with open(sys.argv[1], encoding="utf-8") as lines, open(sys.argv[2] + "/tokens", "wb") as file:
        file.writelines(("\\0" + json.loads(line)["text"]).encode("utf-16-le") for line in lines)
    MemmapIndex.build(sys.argv[2] + "/tokens", sys.argv[2] + "/table")
"""


def compare(documents: list[str], peers: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        corpus, output = Path(name, "data", "corpus.jsonl"), Path(name, "index")
        python = sys.executable
        write_jsonl(corpus, ({"text": text} for text in documents))
        infini_gram = ["-m", "infini_gram.indexing", "--data_dir", corpus.parent]
        infini_gram += ["--save_dir", output, "--token_dtype", "u8", "--mem", "8"]
        infini_gram += ["--ulimit", "1024"]
        commands = {
            "spacy-qie": (
                [*QIE, "index", corpus, "-o", output, "--no-table"],
                None,
            ),
            "tokengrams": ([python, "-c", TOKENGRAMS, corpus, output], [python, "-c", TOKENGRAMS]),
            "infini-gram": (
                [python, *infini_gram],
                [python, "-c", "import infini_gram.indexing, transformers"],
            ),
        }
        rows, ours = [], None
        for tool, (command, imports) in commands.items():
            if imports and tool not in peers:
                continue
            idle = min(cost_of(*imports) for _ in range(2)) if imports else Cost(0, 0, 0)
            output.mkdir()
            os.sync()
            cost = cost_of(*command)
            shutil.rmtree(output)
            wall, cpu = cost.wall - idle.wall, cost.cpu - idle.cpu
            ours = ours or wall
            rows.append([tool, f"{wall:.1f}", f"{cpu:.1f}", f"{wall / ours:.1f}"])
    title = f"Indexing {sum(map(len, documents)) / 1e6:.0f} million characters"
    print_table(title, ["tool", "wall s", "CPU s", "times our wall time"], rows)


def main() -> None:
    documents = list(read_documents(parser(__doc__).parse_args().data / "corpus"))
    compare(documents[::3], ["tokengrams", "infini-gram"])
    compare(documents, ["tokengrams"])


if __name__ == "__main__":
    main()
