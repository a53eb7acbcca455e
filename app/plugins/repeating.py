"""Searches a student's source for code that would stop a seed from repeating a run."""

import ast
import re

CLOCKS = {"time", "time_ns", "perf_counter", "perf_counter_ns", "monotonic", "process_time", "now"}
SYSTEM_CHANCE = {"SystemRandom", "urandom", "uuid1", "uuid4", "getpid", "randbelow", "randbits"}
NEED_A_SEED = {"Random", "RandomState", "SeedSequence", "PCG64", "MT19937", "Philox", "SFC64"}
CHANGING = {"append", "extend", "add", "update", "insert", "pop"}
Faults = list[tuple[int, str]]  # line numbers, each with what the line does


def why_unrepeatable(file: str, source: str, is_fitness: bool) -> str:
    """A sentence on why the file's runs may not repeat; empty if nothing of the kind is found."""
    tree = ast.parse(source)
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    if not is_fitness and (fixed := next(filter(_fixes_its_seed, calls), None)):
        return (
            f"The runs of {file} may be alike whatever the seed: line {fixed.lineno} makes a "
            "generator with a seed of its own. Draw from self.rng."
        )
    found = [(call.lineno, reason) for call in calls if (reason := _why_call_varies(call))]
    if is_fitness:
        found += _state_between_trials(tree)
    else:
        found += _set_orders(tree) + _cached_randomness(tree)
    if not found:
        return ""
    line, reason = min(found)
    return f"A seed may not repeat the runs of {file}: line {line} {reason}."


def _name_of(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def _fixes_its_seed(call: ast.Call) -> bool:
    """Whether a call seeds a generator with a number, or with a constant named in capitals."""
    arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
    if _name_of(call) not in NEED_A_SEED or not arguments:
        return False
    seed = ast.unparse(arguments[0])
    return seed.isdigit() or seed.isupper()


def _cached_randomness(tree: ast.Module) -> Faults:
    return [
        (node.lineno, "keeps random numbers in a cache, which is not saved; use a dict on self")
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef)
        and any("cache" in ast.unparse(each) for each in node.decorator_list)
        and re.search(r"\b(rng|random)\b", ast.unparse(node))
    ]


def _why_call_varies(call: ast.Call) -> str:
    name = _name_of(call)
    if name in CLOCKS:
        return "reads the clock"
    if name in SYSTEM_CHANCE:
        return f"takes chance from the system, with {name}"
    if name in NEED_A_SEED and not (call.args or call.keywords):
        return f"makes a {name} without a seed"
    if name == "rvs" and all(keyword.arg != "random_state" for keyword in call.keywords):
        return "calls rvs without a random_state"
    return ""


def _set_orders(tree: ast.Module) -> Faults:
    """Find loops over sets written in braces, whose order may change when a run is saved."""
    sets = {
        ast.unparse(node.targets[0])
        for node in ast.walk(tree)
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Set | ast.SetComp)
    }
    return [
        (listed.lineno, f"goes by the order of the set {name}; use sorted({name})")
        for listed in filter(None, map(_iterated_by, ast.walk(tree)))
        if (name := ast.unparse(listed)) in sets and name.startswith("self.")
    ]


def _iterated_by(node: ast.AST) -> ast.expr | None:
    match node:
        case ast.For(iter=items) | ast.Call(ast.Attribute(items, "pop")):
            return items
        case ast.Call(ast.Name("list" | "tuple" | "iter"), [items]):
            return items
    return None


def _state_between_trials(tree: ast.Module) -> Faults:
    """Find globals that a fitness function changes. Each worker would see different trials."""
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
        case ast.Global([name, *_]) | ast.Subscript(ast.Name(name), ctx=ast.Store()):
            return name
        case ast.Call(ast.Attribute(ast.Name(name), method)) if method in CHANGING:
            return name
    return ""
