"""Whatever state holds comes back from a file as it was: values, types, order and sharing."""

import pickle
import random
from collections import Counter, OrderedDict, defaultdict, deque
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

from algorithms.api import Stateful
from algorithms.serialiser import Freezer, Thawer, Unsavable
from app.storage import zipped


@pytest.fixture
def again(tmp_path):
    def again(values):
        state = pickle.loads(pickle.dumps(Freezer().freeze(values)))  # as workers send it
        zipped.write(path := tmp_path / "state.zip", {"format": 2, "state": state})
        return Thawer().thaw(zipped.read(path)[0]["state"])

    return again


def leaf(rng):
    numbers = np.array([rng.uniform(-9, 9) for _ in range(12)])
    return rng.choice(
        [
            *(None, True, rng.randrange(9), rng.getrandbits(200), rng.random(), -0.0),
            *(float("inf"), float("nan"), "$array", "σ\0", b"\xff", 1j, Fraction(1, 3), range(3)),
            *(np.float32(0.1), np.int8(-3), np.float64(2), np.bool_(True), np.str_("a")),
            *(numbers, numbers.reshape(3, 4).T, numbers.astype(">i2"), np.empty((0, 2))),
            *(numbers.astype(complex), np.array(["up", "left"]), np.array(5)),
            np.zeros(2, [("x", float), ("n", int, 2)]),
            *(numbers.tolist(), list(numbers), numbers.reshape(4, 3).tolist(), [1, 2.0], [[], []]),
            *([[0] * 2] * 3, [(n, n / 2, "x") for n in range(5)], [2**70, 1], [True, False]),
            *({3}, frozenset({(1, "a")}), Counter("aab")),
        ]
    )


def grown(rng, made, depth):
    """A random value. It may hold an earlier one again, or a view of one, or its own holder."""
    if made and rng.random() < 0.2:
        earlier = rng.choice(made)
        if isinstance(earlier, np.ndarray) and earlier.ndim and rng.random() < 0.5:
            return earlier[::-2]
        return earlier[0] if type(earlier) is list and earlier and rng.random() < 0.5 else earlier
    if not depth:
        made.append(leaf(rng))
        return made[-1]
    makers = list, dict, OrderedDict, SimpleNamespace, lambda: defaultdict(list)
    holder = rng.choice([*makers, lambda: deque(maxlen=3), lambda: np.empty(4, object)])()
    made.append(holder)
    for n in range(rng.randrange(5)):
        item = grown(rng, made, rng.randrange(depth))
        item = (item, n) if rng.random() < 0.2 else item
        if isinstance(holder, dict):
            holder[rng.choice([n, f"key {n}", (n, "a"), "$kind", "$shared"])] = item
        elif isinstance(holder, np.ndarray):
            holder[n] = item
        elif isinstance(holder, SimpleNamespace):
            setattr(holder, f"part_{n}", item)
        else:
            holder.append(item)
    return holder


def assert_alike(first, second, pairs):
    """`pairs` maps each changeable value met so far to its copy."""
    assert type(first) is type(second)
    if isinstance(first, list | dict | deque | set | np.ndarray | SimpleNamespace):
        if id(first) in pairs:
            assert pairs[id(first)][1] is second
            return
        assert first is not second
        pairs[id(first)] = first, second
    if isinstance(first, np.ndarray) and first.dtype != object:
        assert (first.dtype, first.shape) == (second.dtype, second.shape)
        assert first.tobytes() == second.tobytes()
    elif isinstance(first, SimpleNamespace):
        assert_alike(vars(first), vars(second), pairs)
    elif isinstance(first, dict):
        assert getattr(first, "default_factory", None) is getattr(second, "default_factory", None)
        assert_alike(tuple(first.items()), tuple(second.items()), pairs)
    elif isinstance(first, list | tuple | deque | np.ndarray):
        assert getattr(first, "maxlen", None) == getattr(second, "maxlen", None)
        for pair in zip(first, second, strict=True):
            assert_alike(*pair, pairs)
    else:
        assert repr(first) == repr(second)


@pytest.mark.parametrize("first_seed", range(0, 400, 100))
def test_random_nested_shared_and_ragged_states_survive_a_file(again, first_seed):
    for seed in range(first_seed, first_seed + 100):
        rng, made, pairs = random.Random(seed), [], {}
        values = {name: grown(rng, made, 4) for name in "abcd"}
        assert_alike(values, again(values), pairs)
        assert len({id(copy) for _, copy in pairs.values()}) == len(pairs)
        arrays = [pair for pair in pairs.values() if type(pair[0]) is np.ndarray]
        arrays = [pair for pair in arrays if pair[0].dtype != object]
        for first, its_copy in arrays:
            for second, other_copy in arrays:
                assert np.shares_memory(first, second) == np.shares_memory(its_copy, other_copy)


def test_a_row_of_a_table_is_still_that_row(again):
    table, array = [[0.0] * 2 for _ in range(3)], np.zeros((3, 2), order="F")
    held = again({"row": table[1], "table": table, "array": array, "column": array[:, 1]})
    held["row"][0], held["column"][2] = 5.0, 7.0
    assert held["table"] == [[0, 0], [5, 0], [0, 0]]
    assert held["array"].tolist() == [[0, 0], [0, 0], [0, 7]] and held["array"].flags.f_contiguous


def test_a_chain_of_any_length_is_kept(again):
    newest = None
    for number in range(5000):
        newest = SimpleNamespace(number=number, parent=newest)
    handle, numbers = again({"newest": newest})["newest"], []
    while handle:
        numbers.append(handle.number)
        handle = handle.parent
    assert numbers == list(range(4999, -1, -1))


def test_generators_go_on_alike(again):
    first = {
        "python": random.Random(1),
        "numpy": np.random.default_rng(1),
        "philox": np.random.Generator(np.random.Philox(1)),
        "legacy": np.random.RandomState(1),
    }

    def draw(held):
        child = held["numpy"].spawn(1)[0].random()
        return [child, held["python"].gauss(), *(held[name].normal() for name in [*held][1:])]

    draw(first)
    second = again(first)
    assert draw(first) == draw(second)


def test_a_built_ins_snapshot_is_left_alone_and_its_arrays_may_grow():
    class Counting(Stateful):
        STATE = ("counts", "rows", "seen")

        def __init__(self):
            self.counts, self.rows, self.seen = {}, [[1]], np.zeros(1)

    kept, resumed = Counting(), Counting()
    kept.counts["a"], kept.rows, kept.seen = 1, [[1], [2, 3]], np.ones(4)
    state = kept.snapshot()
    kept.counts["a"] = 2
    for _ in range(2):
        resumed.restore(state)
        assert (resumed.counts, resumed.rows, len(resumed.seen)) == ({"a": 1}, [[1], [2, 3]], 4)
        resumed.counts["a"] = 3


def test_what_cannot_be_kept_is_named():
    with pytest.raises(Unsavable, match="a generator") as refusal:
        Freezer().freeze({"fine": 1, "steps": [{"next": (n for n in ())}]})
    assert refusal.value.attribute == "steps"


@pytest.mark.parametrize(
    "saved",
    [
        {"$kind": "named", "name": "eval"},
        {"$kind": "object", "class": "os.system"},
        {"$kind": "function", "code": "x"},
        {"$kind": "generator", "state": {"bit_generator": "seed"}},
        {"$kind": "view", "of": np.zeros(2), "offset": 8, "shape": [2], "strides": [8]},
        {"$kind": "records", "layout": "|O", "shape": [1], "of": np.zeros(8, np.uint8)},
    ],
)
def test_a_file_can_call_up_nothing_else(saved):
    with pytest.raises((KeyError, ValueError)):
        Thawer().thaw({"value": saved})
