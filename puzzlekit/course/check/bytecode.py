"""Compare functions by what they do, whatever their layout, comments and variables' names."""

import dis
from bisect import bisect_left
from types import CodeType
from typing import Any

_IDLE = {"RESUME", "NOP", "EXTENDED_ARG", "POP_TOP", "RETURN_VALUE"}


def instructions(code: CodeType, *other_names: str) -> list[tuple[str, Any]]:
    """Each step with its argument, inner functions included. Local variables are numbered.

    A call of its own name, or of one of `other_names`, counts as a call of itself.
    """
    own_names = (code.co_name, *other_names)
    steps = [step for step in dis.get_instructions(code) if step.opname not in _IDLE]
    offsets = [step.offset for step in steps]
    found = []
    for step in steps:
        if isinstance(step.argval, CodeType):
            found += instructions(step.argval, *own_names)
        elif step.opname == "LOAD_GLOBAL" and step.argval in own_names:
            found.append(("LOAD_ITSELF", None))
        elif step.opcode in dis.hasjrel:
            found.append((step.opname, bisect_left(offsets, step.argval)))
        elif step.opcode in dis.hasconst or step.opcode in dis.hasname:
            found.append((step.opname, step.argval))
        else:
            found.append((step.opname, step.arg))
    return found


def is_stub(function: Any) -> bool:
    """Whether a function, or its code, holds only `...`, `pass` or a docstring."""
    code = getattr(function, "__code__", function)
    return isinstance(code, CodeType) and all(
        "CONST" in name and value in (None, ...) for name, value in instructions(code)
    )
