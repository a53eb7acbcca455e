"""Seeded damage to bytes, text, trees of values, lessons and saved runs."""

import copy
import datetime
import io
import json
import math
import re
import zipfile

import numpy as np
import tomli_w

from app import storage
from app.lessons.conditions import FUNCTIONS
from app.storage.packing import Packer, Unpacker

NUMBERS = (
    0,
    1,
    -1,
    2,
    3,
    7,
    99,
    2000,
    -10_000,
    10**6,
    2**31,
    2**63,
    10**30,
    10**400,
    0.5,
    -0.0,
    1e-320,
    1e30,
    -1e308,
    math.nan,
    math.inf,
    -math.inf,
)
OTHERS = (
    True,
    False,
    "",
    " ",
    "x",
    "0.5",
    "2",
    "a\nb",
    "\0",
    "<b>&{0}%s",
    "w" * 500,
    "\u202e😀",
    [],
    [0],
    [[]],
    [0, 0, 1],
    ["a", "b"],
    {},
    {"a": {"b": 1}},
)
MARKS = (*" \t\r\n,;#.\"'[]{}=-\\SGHC0", "\ufeff", "\0", "\xa0", "\u2028", "−", "٣", "²", "ß")
KINDS = ("bool", "int8", "uint8", "int64", "uint64", "float16", "float32", "float64")
NOTES = ("layer", "plain", "numbers", "cell", "action", "scene", "walker", "q_table")
COMMANDS = ("move", "adopt", "set_value", "withhold", "restore")
TERMS = (
    "metrics",
    "history",
    "history.steps",
    "history['return']",
    "insight",
    "insight.values",
    "step",
    "settings.world",
    "rival",
    "solved_at",
    "world",
    "None",
    "...",
    "'a'",
    "b'a'",
    "1j",
    "1e999",
    "0",
    "-1",
    "9" * 400,
)
FORMS = (
    "{} + {}",
    "{} * {}",
    "{} / {}",
    "{} < {}",
    "{} == {}",
    "{} and {}",
    "{} or {}",
    "not {}",
    "-{}",
    "({})[{}]",
    "({})[{}:]",
    "({})[::{}]",
    *(f"{name}({{}})" for name in FUNCTIONS),
)


def some(rng):
    """How many changes to make: mostly one."""
    return range(rng.choice((1, 1, 1, 2, 4)))


def of_bytes(rng, data):
    data = bytearray(data)
    for _ in some(rng):
        near_the_end = max(0, len(data) - rng.randrange(300))  # where a zip lists its members
        at = rng.choice((rng.randrange(len(data) + 1), near_the_end))
        span = rng.choice((1, 1, 1, 4, 64, len(data)))
        old = data[at : at + span]
        data[at : at + span] = rng.choice((b"", old * 2, rng.randbytes(span), b"\xff" * span))
    return bytes(data)


def of_text(rng, text):
    """Lines, numbers, words or characters are dropped, repeated, exchanged or replaced."""
    for _ in some(rng):
        unit = rng.choice((r".*\n", r"-?\d[\d.]*", r"-?\d[\d.]*", r"\w+", r"(?s:.)", r"(?s:.)"))
        if found := list(re.finditer(unit, text)):
            one, other = rng.choice(found), rng.choice(found)
            odd = str(rng.choice(NUMBERS if "d" in unit else MARKS))
            many = one[0] * rng.choice((2, 2, 50, 3000))
            new = rng.choice(("", other[0], other[0], odd, odd, odd + one[0], many))
            text = text[: one.start()] + new[:100_000] + text[one.end() :]
    return text


def of_array(rng, array):
    array, way = np.array(array), rng.randrange(6)
    if way < 3 and array.size:
        value = np.array(rng.choice([n for n in NUMBERS if n != 10**400]), float)
        array.flat[rng.randrange(array.size) if way else slice(None)] = value.astype(array.dtype)
        return array
    if way == 3:
        return array.astype(rng.choice(KINDS))
    rows = np.atleast_1d(array)
    return rng.choice(
        (
            rows[:0],
            rows[:1],
            rows[1:],
            rows[..., 1:],
            rows[None],
            rows.T,
            rows.ravel(),
            rows[::-1],
            np.concatenate([rows, rows]),
            np.zeros(()),
            np.zeros((10**9, 0)),
        )
    )


def places(tree):
    """Each container of a tree with each of its keys."""
    for key in list(tree) if isinstance(tree, dict) else range(len(tree)):
        yield tree, key
        if isinstance(tree[key], dict | list):
            yield from places(tree[key])


def any_value(rng, extra=()):
    return copy.deepcopy(rng.choice(rng.choice((NUMBERS, (*OTHERS, *extra)))))


def of_tree(rng, tree, extra):
    """Change one place. `extra` has the values that only this format can hold."""
    if not (found := list(places(tree))):
        return
    (holder, key), (other, its_key) = rng.choice(found), rng.choice(found)
    value, way = holder[key], rng.randrange(10)
    if way == 0:
        del holder[key]
    elif way == 1:
        holder[key] = copy.deepcopy(other[its_key])
    elif way < 4:
        holder[key] = any_value(rng, extra)
    elif isinstance(value, np.ndarray):
        with np.errstate(all="ignore"):
            holder[key] = of_array(rng, value)
    elif isinstance(value, str):
        holder[key] = of_text(rng, value)
    elif isinstance(value, list):
        holder[key] = rng.choice((value[::-1], value[1:], value * 2, [value]))
    elif isinstance(value, dict):
        value[str(rng.choice((its_key, 0, 1, 10**9)))] = copy.deepcopy(other[its_key])
    elif isinstance(value, int | float):
        holder[key] = rng.choice((value + 1, value - 1, -value, str(value), rng.choice(NUMBERS)))


def condition(rng, depth=2):
    if not depth or rng.random() < 0.25:
        return rng.choice(TERMS)
    return rng.choice(FORMS).format(condition(rng, depth - 1), condition(rng, depth - 1))


def change(rng, spec, extra):
    """A line for a change log: a real setting or command, with a value that may not suit it."""
    if rng.random() < 0.5:
        target, name = rng.choice(("world", "algorithm", "loop")), rng.choice(COMMANDS)
        value = rng.choice((0, any_value(rng, extra), [any_value(rng, extra)] * 3))
        return {"target": target, "name": name, "value": value, "command": rng.random() < 0.9}
    target = rng.choice(("world", "algorithm"))
    name, usual = rng.choice(list(spec.settings[target].items()))
    value = rng.choice((usual, str(usual).upper(), any_value(rng, extra)))
    return {"target": target, "name": name, "value": value, "command": False}


def of_lesson(rng, scene, spec):
    scene, dates = copy.deepcopy(scene), (datetime.date(2020, 1, 2),)
    lesson, way = {"title": "A lesson", "scenes": [scene]}, rng.randrange(12)
    if way == 0:
        scene["check"] = of_text(rng, scene["check"])
    elif way < 3:
        scene["check"] = condition(rng)
    elif way == 3:
        scene.setdefault("notes", {})[rng.choice(NOTES)] = any_value(rng, dates)
    elif way < 6:
        cue = change(rng, spec, dates) | {"round": rng.randrange(2), "step": rng.randrange(2)}
        scene.setdefault("changes", []).append(cue)
    elif way == 6:
        cue = change(rng, spec, dates)
        table = scene.setdefault(rng.choice(("set", "rival_set", "reveal")), {})
        table[f"{cue['target']}.{cue['name']}"] = cue["value"]
    elif way < 10:
        for _ in some(rng):
            of_tree(rng, lesson, dates)
    text = tomli_w.dumps(lesson, multiline_strings=True)
    if way == 10:
        text = of_text(rng, text)
    return of_bytes(rng, text.encode()) if way == 11 else text.encode()


def members_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as file:
        return {name: file.read(name) for name in file.namelist()}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method, compresslevel=1) as file:
        for name, contents in members.items():
            file.writestr(name, contents)
    return data.getvalue()


def npy(array):
    np.save(data := io.BytesIO(), array)
    return data.getvalue()


def of_saved_run(rng, data, spec):
    members, way = members_of(data), rng.randrange(12)
    name = rng.choice([name for name in members if name.endswith(".npy")])
    if way == 0:
        return of_bytes(rng, data)
    if way == 1:
        header, _, numbers = members[name].partition(b"\n")
        members[name] = header[:10] + of_text(rng, header[10:].decode()).encode() + b"\n" + numbers
    elif way == 2:
        array = np.load(io.BytesIO(members[name]))
        kind = rng.choice((*KINDS, ">f8", "complex", "U2", "object", "M8[s]", "f8,f8"))
        with np.errstate(all="ignore"):
            odd = rng.choice((of_array(rng, array), np.zeros(array.shape, kind)))
        members[name] = npy(odd)
    elif way == 3:
        of_tree(rng, index := json.loads(members["run.json"]), (None,))
        members["run.json"] = rng.choice((json.dumps(index), of_text(rng, json.dumps(index))))
    else:
        members = _of_contents(rng, members, spec)
    return zipped(members)


def _of_contents(rng, members, spec):
    """A well-made file of wrong contents. Its fingerprint is right, so that it gets further."""
    arrays = {n[7:-4]: np.load(io.BytesIO(data)) for n, data in members.items() if "/" in n}
    index = json.loads(members["run.json"], object_hook=Unpacker(arrays).unpack)
    run = rng.choice(index["runs"])
    if rng.random() < 0.15:
        run["changes"].append(change(rng, spec, (None,)) | {"at": list(run["moment"])})
        run["applied"] += rng.randrange(2)
    else:
        states = run["checkpoints"]
        outline = {key: value for key, value in run.items() if key != "checkpoints"}
        part = rng.choice((states, states, states, outline, run["changes"] or states))
        for _ in some(rng):
            of_tree(rng, part, (None, "\ud800"))
        index["runs"][[each is run for each in index["runs"]].index(True)] = run = outline
        run["checkpoints"] = states
    if {"spec", "changes"} <= run.keys():
        run["fingerprint"] = storage.fingerprint(json.loads(json.dumps(Packer().pack(run))))
    text = json.dumps((packer := Packer()).pack(index))
    return {"run.json": text} | {f"arrays/{k}.npy": npy(a) for k, a in packer.arrays().items()}
