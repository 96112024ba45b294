"""`python -m spacy_qie.step MODULE ARGUMENT...` runs a script line of project.yml.

A path with spaces needs quotes there, and on Windows weasel leaves them in the argument.
"""

import runpy
import sys

if __name__ == "__main__":
    sys.argv = [argument.strip('"') for argument in sys.argv[1:]]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
