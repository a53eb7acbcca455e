from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from app.run.history import History

COLUMNS = ("evaluations", "best")
EDITS = st.lists(
    st.tuples(st.sampled_from(["append", "cut", "replace"]), *[st.integers(0, 14)] * 2)
)


def test_a_sample_of_a_long_history_keeps_both_ends():
    history = History()
    for number in range(10_000):
        history.append({"evaluations": number})
    sample = history.sample(100)
    assert 50 <= len(sample["round"]) <= 101
    assert sample["evaluations"][[0, -1]].tolist() == [0, 9999]
    assert np.array_equal(sample["round"], sample["evaluations"] + 1)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(EDITS)
def test_a_history_in_blocks_is_a_plain_list_and_its_copies_stay_as_they_were(edits):
    with patch("app.run.history.BLOCK", 4):
        history, plain, copies = History(), [], []
        for turn, (kind, start, count) in enumerate(edits):
            rows = [[100.0 * turn + n, n / 2] for n in range(count)]
            if kind == "append":
                plain = plain + rows
                for row in rows:
                    history.append(dict(zip(COLUMNS, row, strict=True)))
            elif kind == "cut":
                plain = plain[:start]
                history.cut(start)
            else:
                plain = plain[:start] + rows
                history.replace_from(start, COLUMNS, np.reshape(rows, (count, 2)))
            copies.append((history.copy(), plain))
        for copy, rows in copies:
            assert len(copy) == len(rows)
            assert [list(copy.row(n).values()) for n in range(len(rows))] == rows
            for start in (0, 3, 4, 9):
                assert copy.table(start).tolist() == rows[start:]
                assert copy.column("best", start).tolist() == [row[1] for row in rows[start:]]
            if rows:
                sample = copy.sample(3)
                rounds = sample["round"].astype(int).tolist()
                assert rounds[-1] == len(rows) and len(set(rounds)) == len(rounds) <= 4
                assert sample["evaluations"].tolist() == [rows[n - 1][0] for n in rounds]
                assert [f"{a},{b}" for a, b in copy.rows()] == [f"{a:.0f},{b}" for a, b in rows]
