"""The selection odds, in the real window."""


def test_the_super_individual_opens_on_its_odds_and_the_diversity_curve(lab):
    lab.preset("super-individual")
    assert lab.page.insight.chosen == (0, "selection")
    assert lab.handle.record.current.tuning().charts[0].lines == {"diversity": "diversity"}
    odds = lab.handle.latest.insight.odds
    assert odds["roulette"].max() > 0.5 > odds["tournament"].max()
