"""Lets a function do without an import, within it, of something that the file never uses."""

from __future__ import annotations

import ast
import re

from support.checks.worker.demos import bound_names


class SpareImports(ast.NodeTransformer):
    def __init__(self, text: str) -> None:
        code = re.sub(r"(?m)^[ \t]*(?:import|from) [^;\n]*", "", text)
        self._mentions = set(re.findall(r"\w+", code))

    def visit_Try(self, node: ast.Try) -> ast.stmt:
        return node  # which may be there to find out whether the import works

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> ast.stmt:
        if any(name == "*" or name in self._mentions for name in bound_names(node)):
            return node
        handler = ast.ExceptHandler(ast.Name("ImportError", ast.Load()), None, [ast.Pass()])
        return ast.fix_missing_locations(
            ast.copy_location(ast.Try([node], [handler], [], []), node)
        )

    visit_ImportFrom = visit_Import
