def test_a_change_of_future_turns_the_lead_round_without_further_learning(lab):
    lab.open("market", "q-learning", evaluations=20)
    before = lab.stage.headline()
    lab.handle.set("world", {"future": "trend"})
    lab.settle()
    after = lab.stage.headline()
    assert before[1][1].startswith("+") and after[1][1].startswith("−")
    assert (before[0], before[2]) == (after[0], after[2])


def test_the_arrow_keys_trade_a_day_at_a_time(lab):
    lab.open("market", "q-learning", evaluations=0)
    pictures = []
    for key in ("Up", "Up", "Down"):
        lab.press(key)
        lab.settle()
        pictures.append(lab.stage.grab().toImage())
    assert lab.handle.replay.training.holding.tolist() == [True, True, False]
    assert pictures[0] != pictures[1] != pictures[2]
