"""Run every benchmark, each in a process of its own."""

import subprocess
import sys
import time
from pathlib import Path

from .common import parser

NAMES = sorted(
    {path.stem for path in Path(__file__).parent.glob("[a-z]*.py")} - {"common", "gold_sets"}
)


def main():
    options = parser(__doc__)
    options.add_argument("--only", nargs="+", choices=NAMES, default=NAMES)
    arguments = options.parse_args()
    shared = [f"--{name}={getattr(arguments, name)}" for name in ("data", "build", "model")]
    failed = []
    for name in arguments.only:
        print(f"\n## {name}", flush=True)
        start = time.monotonic()
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *shared]).returncode:
            failed.append(name)
        print(f"\nThat took {(time.monotonic() - start) / 60:.0f} minutes.", flush=True)
    if failed:
        sys.exit(f"These benchmarks failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
