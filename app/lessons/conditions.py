"""A claim as arithmetic on results, such as `metrics.distance > 2 * rival.metrics.distance`.

A condition is spelled like Python but never run as Python: it is parsed, and only what is
listed here is worked out.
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
NAMES = (
    "world",
    "algorithm",
    "seed",
    "evaluations",
    "steps",
    "seconds",
    "best_fitness",
    "solved_at",
    "metrics",
    "history",
    "settings",
    "insight",
    "step",
)
"""The names that `facts` gives each run."""
_UNKNOWN = object()
"""Stands for a result that only running would give."""

FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "abs": np.abs,
    "all": np.all,
    "any": np.any,
    "argmax": np.argmax,
    "diff": np.diff,
    "len": len,
    "max": np.max,
    "mean": np.mean,
    "median": np.median,
    "min": np.min,
    "sum": np.sum,
}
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
    ast.Not: operator.not_,
}
_SYNTAX = (
    ast.Expression,
    ast.BoolOp,
    ast.And,
    ast.Or,
    ast.BinOp,
    ast.UnaryOp,
    ast.Compare,
    ast.Call,
    ast.Name,
    ast.Attribute,
    ast.Subscript,
    ast.Slice,
    ast.Constant,
    ast.Load,
    *_OPERATORS,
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
            named = isinstance(node.func, ast.Name) and node.func.id in FUNCTIONS
            if not named or len(node.args) != 1:
                raise ValueError(f"a condition's functions take one value: {', '.join(FUNCTIONS)}")
        elif not isinstance(node, _SYNTAX):
            raise ValueError(
                "a condition has only names, numbers, + - * /, comparisons, and, or, not"
            )
    return tree.body


def with_rival(results: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """The first run's results, with those of any second run under `rival`."""
    return results[0] | {"rival": results[1]} if len(results) > 1 else results[0]


def facts(runs: Sequence[Run]) -> dict[str, Any]:
    """All that a condition may refer to."""
    return with_rival([_facts_of(run) for run in runs])


def _facts_of(run: Run) -> dict[str, Any]:
    history = run.record.history
    return run.summary(history=False) | {
        "history": {name: history.column(name)[: run.round] for name in history.columns},
        "settings": run.loop.spec.settings,
        "insight": run.loop.algorithm.insight() if run.round or run.loop.substep else None,
        "step": run.loop.last_step,
    }


def check_names(condition: str, specs: Sequence[Spec]) -> None:
    """Refuse the names that no result of these runs could have. Nothing is run."""
    each = [dict.fromkeys(NAMES, _UNKNOWN) | {"settings": spec.settings} for spec in specs]
    _look_up_names(condition, with_rival(each))


def _look_up_names(condition: str, known: Mapping[str, Any]) -> None:
    """Look up every name, even those that `and` and `or` would pass over."""

    def named(node: ast.AST) -> Any:
        match node:
            case ast.Name(id=name):
                return _member(known, name)
            case (
                ast.Attribute(value=owner, attr=name)
                | ast.Subscript(value=owner, slice=ast.Constant(value=str(name)))
            ):
                inside = named(owner)
                return _UNKNOWN if inside is _UNKNOWN or inside is None else _member(inside, name)
        return _UNKNOWN

    nodes = list(ast.walk(parse(condition)))
    functions = [node.func for node in nodes if isinstance(node, ast.Call)]
    try:
        for node in nodes:
            if node not in functions:
                named(node)
    except ValueError as error:
        raise InputError(f"{error}.") from None


def try_names(condition: str, specs: Sequence[Spec]) -> None:
    """Run one round, and refuse any name that the results then lack."""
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
        case ast.Constant(value=value):
            return value
        case ast.Name(id=name):
            return _member(known, name)
        case ast.Attribute(value=owner, attr=name):
            return _member(_value(owner, known), name)
        case ast.Slice(lower=lower, upper=upper, step=step):
            return slice(*(_index(_value(end, known)) for end in (lower, upper, step)))
        case ast.Subscript(value=owner, slice=place):
            inside, index = _value(owner, known), _value(place, known)
            return _member(inside, index) if isinstance(index, str) else inside[_index(index)]
        case ast.Call(func=ast.Name(id=name), args=[argument]):
            return FUNCTIONS[name](number(argument))
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return not np.all(_value(operand, known))
        case ast.UnaryOp(op=op, operand=operand):
            return _OPERATORS[type(op)](number(operand))
        case ast.BinOp(left=left, op=op, right=right):
            return _OPERATORS[type(op)](number(left), number(right))
        case ast.BoolOp(op=op, values=values):
            each = (bool(np.all(_value(value, known))) for value in values)
            return all(each) if isinstance(op, ast.And) else any(each)
        case ast.Compare(left=left, ops=ops, comparators=others):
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
