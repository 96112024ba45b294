"""Compiled kernels on disk, in a small copy of the package that the tests can change."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import spacy_qie.kernels

KERNEL = """
from .kernels import kernel
from .callee import answer
@kernel
def ask():
    return answer()
"""
CALLEE = "from .kernels import helper\n@helper\ndef answer():\n    return {}\n"
PROGRAM = "from toy.caller import ask; print(ask(), 'hit' if ask.stats.cache_hits else 'miss')"


@pytest.fixture
def package(tmp_path):
    source, ignored = Path(spacy_qie.kernels.__file__).parent, shutil.ignore_patterns("__pycache__")
    shutil.copytree(source, tmp_path / "toy" / "kernels", ignore=ignored)
    (tmp_path / "toy" / "caller.py").write_text(KERNEL)
    (tmp_path / "toy" / "callee.py").write_text(CALLEE.format(1))
    return tmp_path / "toy"


def run(package, **variables):
    variables = {"NUMBA_CACHE_DIR": "", "XDG_CACHE_HOME": str(package.parent / "home")} | variables
    command = [sys.executable, "-B", "-c", PROGRAM]
    done = subprocess.run(
        command, cwd=package.parent, env=os.environ | variables, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def test_a_change_in_a_called_function_recompiles_and_leaves_no_old_file(package):
    assert [run(package), run(package)] == ["1 miss", "1 hit"]
    (package / "callee.py").write_text(CALLEE.format(2))
    assert [run(package), run(package)] == ["2 miss", "2 hit"]
    assert len(list(package.rglob("*.kernel"))) == 1


def test_a_damaged_file_is_compiled_again(package):
    run(package)
    [stored] = package.rglob("*.kernel")
    whole = stored.read_bytes()
    for damaged in (b"", whole[: len(whole) // 2], whole[:-1] + bytes([whole[-1] ^ 1])):
        stored.write_bytes(damaged)
        assert run(package) == "1 miss"
    assert run(package) == "1 hit"


def test_the_users_cache_stands_in_for_the_packages_and_neither_is_needed(package):
    (package / "kernels" / "__pycache__").touch()  # permissions do not bind root
    assert [run(package), run(package)] == ["1 miss", "1 hit"]
    assert list((package.parent / "home").rglob("*.kernel"))
    assert run(package, XDG_CACHE_HOME=str(package / "caller.py")) == "1 miss"


def test_a_chosen_folder_is_the_only_one(package):
    run(package, NUMBA_CACHE_DIR=str(chosen := package.parent / "chosen"))
    assert list(package.parent.rglob("*.kernel")) == list(chosen.rglob("*.kernel")) != []
