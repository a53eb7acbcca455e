import numpy as np

from algorithms.learning.replay_memory import ReplayMemory


def test_memory_forgets_the_oldest_and_saves_only_what_it_holds():
    memory = ReplayMemory(3, 1)
    for step in range(5):
        memory.add(np.array([step]), 1, -step, np.array([step + 1]), step == 4)
        assert len(memory.snapshot()["rows"]) == min(3, step + 1)
    recalled = [column.ravel().tolist() for column in memory.recall(memory.latest(3))]
    assert recalled == [[2, 3, 4], [1, 1, 1], [-2, -3, -4], [3, 4, 5], [0, 0, 1]]
