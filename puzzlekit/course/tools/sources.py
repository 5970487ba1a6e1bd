"""Read a cell's code without running it."""

import ast
import re


def statements(source: str) -> list[ast.stmt]:
    """Empty if it does not parse. IPython's own lines, such as `%time`, are passed over."""
    try:
        return ast.parse(re.sub(r"(?m)^(?=[%!])", "#", source)).body
    except (SyntaxError, ValueError):
        return []


def bound_by(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return {statement.name}
        case ast.Import() | ast.ImportFrom():
            return {(alias.asname or alias.name).split(".")[0] for alias in statement.names}
        case ast.Assign() | ast.AnnAssign():
            names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
            return {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return set()
