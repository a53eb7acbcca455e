from ui.insights import q_network


def test_the_network_is_lit_by_the_state_on_stage(lab, monkeypatch):
    lab.open("cart-pole", "dqn", evaluations=3)
    states, diagram = [], q_network._diagram

    def noting_diagram(insight, state):
        states.append(state.tolist())
        return diagram(insight, state)

    monkeypatch.setattr(q_network, "_diagram", noting_diagram)
    lab.view("q_network").grab()
    replay = lab.handle.replay
    assert states[-1] == replay.seen[replay.moment(lab.handle.time)].tolist()
