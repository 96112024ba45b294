"""Print docs/api.md: each name of `spacy_qie.__all__`, with its docstring and its methods."""

import ast
import inspect
import sys
from collections.abc import Iterator

import spacy_qie

HEAD = """# API reference

These are all the names that `spacy_qie` exports. [Without spaCy](analyzer.md) introduces the most
used ones. The page is made from the docstrings, by `python docs/make_api.py > docs/api.md`.
"""


def signature(node: ast.FunctionDef) -> str:
    node.args.args = [each for each in node.args.args if each.arg not in ("self", "cls")]
    if any("property" in ast.unparse(decorator) for decorator in node.decorator_list):
        return f"{node.name}: {ast.unparse(node.returns)}"
    return f"{node.name}({ast.unparse(node.args)}) -> {ast.unparse(node.returns)}"


def block(code: str, node: ast.AST) -> str:
    return f"```text\n{code}\n```\n\n{ast.get_docstring(node)}\n"


def entry(name: str) -> Iterator[str]:
    (node,) = ast.parse(inspect.getsource(getattr(spacy_qie, name))).body
    yield f"## {name}\n"
    if isinstance(node, ast.FunctionDef):
        yield block(signature(node), node)
        return
    fields = [
        f"    {each.target.id}: {ast.unparse(each.annotation)}"
        for each in node.body
        if isinstance(each, ast.AnnAssign)
    ]
    bases = ", ".join(map(ast.unparse, node.bases))
    yield block("\n".join([f"class {name}({bases})".removesuffix("()"), *fields]), node)
    for each in node.body:
        if isinstance(each, ast.FunctionDef) and each.name[0] != "_" and ast.get_docstring(each):
            yield f"### {name}.{each.name}\n"
            yield block(signature(each), each)


def page() -> str:
    names = sorted(spacy_qie.__all__, key=str.lower)
    links = ", ".join(f"[`{name}`](#{name.lower()})" for name in names)
    return "\n".join([HEAD, f"{links}\n", *(part for name in names for part in entry(name))])


if __name__ == "__main__":
    sys.stdout.buffer.write(page().encode())
