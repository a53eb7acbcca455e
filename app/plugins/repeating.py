"""Looks through a student's file for what a seed cannot repeat."""

import ast

CLOCKS = {"time", "time_ns", "perf_counter", "perf_counter_ns", "monotonic", "process_time", "now"}
SYSTEM_CHANCE = {"SystemRandom", "urandom", "uuid1", "uuid4", "getpid", "randbelow", "randbits"}
NEED_A_SEED = {"Random", "RandomState", "SeedSequence", "PCG64", "MT19937", "Philox", "SFC64"}
CHANGING = {"append", "extend", "add", "update", "insert", "pop"}


def why_unrepeatable(file: str, source: str, is_fitness: bool) -> str:
    """A sentence on why the file's runs may not repeat; empty if nothing of the kind is found."""
    tree = ast.parse(source)
    found = [(node.lineno, _of_call(node)) for node in ast.walk(tree) if isinstance(node, ast.Call)]
    found += _set_orders(tree)
    if is_fitness:
        found += _remembering(tree)
    line, reason = min(((line, reason) for line, reason in found if reason), default=(0, ""))
    return reason and f"A seed may not repeat the runs of {file}: line {line} {reason}."


def _of_call(call: ast.Call) -> str:
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
    if name in CLOCKS:
        return "reads the clock"
    if name in SYSTEM_CHANCE:
        return f"takes chance from the system, with {name}"
    if name in NEED_A_SEED and not (call.args or call.keywords):
        return f"makes a {name} without a seed"
    if name == "rvs" and all(keyword.arg != "random_state" for keyword in call.keywords):
        return "calls rvs without a random_state"
    return ""


def _set_orders(tree: ast.Module) -> list[tuple[int, str]]:
    """A saved set comes back with the same items, but Python may list them in another order."""
    sets = {
        ast.unparse(node.targets[0])
        for node in ast.walk(tree)
        if isinstance(node, ast.Assign) and ast.unparse(node.value).startswith("set(")
    }
    return [
        (listed.lineno, f"goes by the order of the set {name}; use sorted({name})")
        for listed in filter(None, map(_listed_by, ast.walk(tree)))
        if (name := ast.unparse(listed)) in sets and name.startswith("self.")
    ]


def _listed_by(node: ast.AST) -> ast.expr | None:
    match node:
        case ast.For(iter=items) | ast.Call(func=ast.Attribute(value=items, attr="pop")):
            return items
        case ast.Call(func=ast.Name(id="list" | "tuple" | "iter"), args=[items]):
            return items
    return None


def _remembering(tree: ast.Module) -> list[tuple[int, str]]:
    """Workers share out the trials, so each would remember different ones."""
    assigned = (each for line in tree.body if isinstance(line, ast.Assign) for each in line.targets)
    variables = {target.id for target in assigned if isinstance(target, ast.Name)}
    functions = (node for node in tree.body if isinstance(node, ast.FunctionDef))
    return [
        (getattr(node, "lineno", 0), f"keeps {name} from one trial to the next")
        for function in functions
        for node in ast.walk(function)
        if (name := _changed_by(node)) in variables
    ]


def _changed_by(node: ast.AST) -> str:
    match node:
        case ast.Global(names=[name, *_]):
            return name
        case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr=attr)) if attr in CHANGING:
            return name
        case ast.Subscript(value=ast.Name(id=name), ctx=ast.Store()):
            return name
    return ""
