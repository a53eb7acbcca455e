"""A claim as arithmetic on results, such as `metrics.distance > 2 * rival.metrics.distance`.

A condition has Python's syntax but is never executed. It is parsed, and only the operators and
functions listed here are evaluated.
"""

import ast
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from algorithms.api import InputError
from app.run import Run
from app.run.frames import open_runs
from app.spec import Spec

MAX_LENGTH = 600
NAMES = (  # the names that `facts` gives each run
    *("world", "algorithm", "seed", "evaluations", "steps", "seconds", "best_fitness", "solved_at"),
    *("metrics", "history", "settings", "insight", "step"),
)
_UNKNOWN = object()  # a placeholder for a result that is not known without running

_FROM_NUMPY = ("abs", "all", "any", "argmax", "diff", "max", "mean", "median", "min", "sum")
FUNCTIONS = {name: getattr(np, name) for name in _FROM_NUMPY} | {"len": len}
_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.USub: operator.neg,
}
_SYNTAX = (
    *(ast.Expression, ast.Constant, ast.Name, ast.Attribute, ast.Subscript, ast.Slice, ast.Load),
    *(ast.BoolOp, ast.And, ast.Or, ast.Not, ast.BinOp, ast.UnaryOp, ast.Compare, *_OPERATORS),
)


def parse(condition: str) -> ast.expr:
    """The condition's tree, or a ValueError that says what is not allowed."""
    if len(condition) > MAX_LENGTH:
        raise ValueError(f"a condition has at most {MAX_LENGTH} characters")
    try:
        tree = ast.parse(" ".join(condition.split()), mode="eval")
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError(f"{condition!r} is not a condition") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            if getattr(node.func, "id", "") not in FUNCTIONS or len(node.args) != 1:
                names = ", ".join(sorted(FUNCTIONS))
                raise ValueError(f"a condition's functions take one value: {names}")
        elif not isinstance(node, _SYNTAX):
            allowed = "names, numbers, + - * /, comparisons, and, or, not"
            raise ValueError(f"a condition has only {allowed}")
    return tree.body


def with_rival(results: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """The first run's results, with those of any second run under `rival`."""
    return results[0] | {"rival": results[1]} if len(results) > 1 else results[0]


def facts(runs: Sequence[Run]) -> dict[str, Any]:
    """All that a condition may refer to."""
    return with_rival([_facts_of(run) for run in runs])


def _facts_of(run: Run) -> dict[str, Any]:
    history, loop = run.record.history, run.loop
    return run.summary(history=False) | {
        "history": {name: history.column(name)[: run.round] for name in history.columns},
        "settings": loop.spec.settings,
        "insight": loop.algorithm.insight() if run.round or loop.substep else None,
        "step": loop.last_step,
    }


def check_names(condition: str, specs: Sequence[Spec]) -> None:
    """Raise `InputError` for a name that these runs' results cannot have. Nothing is run."""
    each = [dict.fromkeys(NAMES, _UNKNOWN) | {"settings": spec.settings} for spec in specs]
    _look_up_names(condition, with_rival(each))


def _look_up_names(condition: str, known: Mapping[str, Any]) -> None:
    """Look up every name, even those that `and` and `or` would skip."""

    def look_up(node: ast.AST) -> Any:
        match node:
            case ast.Name(name):
                return _member(known, name)
            case ast.Attribute(owner, name) | ast.Subscript(owner, ast.Constant(str(name))):
                inside = look_up(owner)
                return _UNKNOWN if inside is _UNKNOWN or inside is None else _member(inside, name)
        return _UNKNOWN

    nodes = list(ast.walk(parse(condition)))
    functions = [node.func for node in nodes if isinstance(node, ast.Call)]
    try:
        for node in nodes:
            if node not in functions:
                look_up(node)
    except ValueError as error:
        raise InputError(f"{error}.") from None


def try_names(condition: str, specs: Sequence[Spec]) -> None:
    """Run one round, and raise `InputError` for any name that the results lack."""
    runs = [Run(spec) for spec in specs]
    for run in runs:
        run.next_round()
    _look_up_names(condition, facts(runs))


def evaluate(condition: str, known: Mapping[str, Any]) -> Any:
    """The value of a condition, or of any expression of the same kind."""
    try:
        with np.errstate(all="ignore"):
            return _value(parse(condition), known)
    except (ArithmeticError, LookupError, TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{condition!r} cannot be worked out: {error}.") from None


def holds(condition: str, known: Mapping[str, Any]) -> bool:
    """Whether a condition is true. A comparison with something that never happened is false."""
    return bool(np.all(evaluate(condition, known)))


def _value(node: ast.AST | None, known: Mapping[str, Any]) -> Any:
    def number(part: ast.AST) -> Any:
        return np.asarray(_value(part, known), dtype=float)  # None becomes NaN

    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return _member(known, name)
        case ast.Attribute(owner, name):
            return _member(_value(owner, known), name)
        case ast.Slice(lower, upper, step):
            return slice(*(_index(_value(end, known)) for end in (lower, upper, step)))
        case ast.Subscript(owner, place):
            inside, index = _value(owner, known), _value(place, known)
            return _member(inside, index) if isinstance(index, str) else inside[_index(index)]
        case ast.Call(ast.Name(name), [argument]):
            return FUNCTIONS[name](number(argument))
        case ast.UnaryOp(ast.Not(), operand):
            return not np.all(_value(operand, known))
        case ast.UnaryOp(op, operand):
            return _OPERATORS[type(op)](number(operand))
        case ast.BinOp(left, op, right):
            return _OPERATORS[type(op)](number(left), number(right))
        case ast.BoolOp(op, values):
            each = (np.all(_value(value, known)) for value in values)
            return all(each) if isinstance(op, ast.And) else any(each)
        case ast.Compare(left, ops, others):
            sides = [_value(side, known) for side in (left, *others)]
            sides = [s if isinstance(s, str) else np.asarray(s, dtype=float) for s in sides]
            comparisons = zip(ops, sides, sides[1:], strict=False)
            return all(np.all(_OPERATORS[type(op)](a, b)) for op, a, b in comparisons)
    return None


def _index(index: Any) -> Any:
    return index if index is None or isinstance(index, slice) else int(index)


def _member(owner: Any, name: str) -> Any:
    parts = owner if isinstance(owner, Mapping) else {}
    if is_dataclass(owner):
        parts = vars(owner)
    if name not in parts:
        raise ValueError(f"there is no {name}; there are {', '.join(parts) or 'no parts'}")
    return parts[name]


def holds_in_worker(lanes: int, condition: str) -> bool:
    """Whether a condition is true of the runs that this worker is running for the window."""
    return holds(condition, facts(open_runs(lanes)))
