"""The paper's experiments, with the open senses and, if that asset is there, Chinese Wordnet."""

from pathlib import Path

from ._needs import built, run_step
from .common import parser


def main():
    options = parser(__doc__).parse_args()
    built(options, "pipeline")
    for inventory in ("open", "cwn") if Path("assets/cwn").exists() else ("open",):
        run_step(options, f"experiments-{inventory}", "--force")
        print((options.build / "experiments" / inventory / "results.md").read_text("utf-8"))


if __name__ == "__main__":
    main()
