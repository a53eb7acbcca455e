from algorithms.api.q_network import QNetwork


def test_the_arrow_keys_push_the_cart_and_the_network_learns_from_it(lab):
    lab.open("cart-pole", "dqn", evaluations=0)
    for key in ("Right", "Right", "Left", "Right"):
        lab.press(key)
        lab.settle()
    replay, insight = lab.handle.replay, lab.handle.latest.insight
    assert replay.pushes[1:5, 1].tolist() == [1, 1, -1, 1] and replay.lasted[1] == 4
    assert isinstance(insight, QNetwork) and insight.remembered == 4
    old, _, new = lab.handle.latest.last_step.update
    assert new != old
    assert lab.view("replay_memory").caption() == "4 steps"
    assert not lab.view("q_network").grab().isNull()


def test_the_stage_counts_the_table_and_what_is_visited(lab):
    lab.open("cart-pole", "q-learning", {"world.bins": 10}, evaluations=5)
    visited = lab.handle.latest.insight.visits.any(axis=1).sum()
    assert lab.stage.headline()[2] == ("States visited", f"{visited} of 10,000")
    before = lab.view("cart_table").grab().toImage()
    lab.press("S")
    lab.settle()
    assert lab.page.insight.view.grab().toImage() != before


def test_an_evolving_cart_cannot_be_pushed_by_hand(lab):
    lab.open("cart-pole", "ga", {"algorithm.population": 8})
    lab.press("Left")
    lab.settle()
    assert lab.handle.record.changes == []
    assert lab.stage.headline()[2][1].endswith("of 8")
