"""The gene pool, in the real window."""


def test_pointing_at_one_of_many_genes_picks_it_out(lab):
    view = lab.open("landscape", "ga", {"world.dimensions": 100}).view("gene_pool")
    before = view.grab().toImage()
    lab.qtbot.mouseMove(view, view.rect().center())
    lab.until(lambda: view.pointer is not None)
    assert view.grab().toImage() != before
