"""Fixed layers and evolved graphs, against hand-worked values and a plain recursive reading."""

from math import tanh

import numpy as np
import pytest

from algorithms.api import InputError, Scores
from algorithms.api.diagram import Diagram
from algorithms.evolution.neat import Neat, NeatSettings
from algorithms.networks.controllers import Brain, GraphBrain
from algorithms.networks.graphs import graph_sizes

BRAIN = Brain(("a", "b", "c"), (4,), ("x", "y"))
GRAPHS = GraphBrain(BRAIN.inputs, (), BRAIN.outputs)
SMALL = GraphBrain(("a", "b"), (), ("x",))
SPLIT = np.array(  # a → x is off and split by node 7; the bias feeds x; the last row is padding
    [[1, 0, 3, 0.7, 0], [3, 2, 3, -0.2, 1], [4, 0, 7, 1.0, 1], [5, 7, 3, 0.7, 1], [0, 0, 0, 0, 0]]
)


@pytest.fixture(scope="module")
def grown():
    """Graphs of many shapes."""
    rng, space = np.random.default_rng(0), GRAPHS.space
    neat = Neat(NeatSettings(population=20, add_node=0.5, add_link=0.9), space, rng)
    for _ in range(15):
        genomes = neat.ask()
        neat.tell(Scores(rng.random(20), rng.random((20, 2))))
    return genomes


def value(genome, node, inputs):
    if node <= len(inputs):
        return [*inputs, 1.0][int(node)]
    links = [(s, weight) for _, s, target, weight, on in genome if on and target == node]
    return tanh(sum(weight * value(genome, source, inputs) for source, weight in links))


def test_genes_are_weights_and_then_biases():
    brain = Brain(("a", "b"), (1,), ("x",), weight_limit=2.0)
    genes = np.array([1.0, 0.25, 0.75, 0.0, 0.5])  # weights 2, -1, bias 1; weight -2, bias 0
    wanted = tanh(-2 * tanh(2 * 0.3 - 0.9 + 1))
    assert brain.genes == 5
    assert brain.individual(genes)(np.array([0.3, 0.9])) == pytest.approx([wanted])
    assert brain.population(genes[None])(np.array([[0.3, 0.9]])) == pytest.approx(wanted, abs=1e-6)


def test_a_graph_by_hand():
    answer = SMALL.individual(SPLIT)(np.array([0.5, 9.0]))
    assert answer == pytest.approx([tanh(0.7 * tanh(0.5) - 0.2)])
    assert np.ravel(graph_sizes(SPLIT[None], 2, 1)).tolist() == [1, 3]


def test_graphs_agree_with_a_recursive_reading(grown):
    inputs = np.random.default_rng(1).normal(size=(len(grown), 3))
    wanted = [[value(g, node, x) for node in (4, 5)] for g, x in zip(grown, inputs, strict=True)]
    assert graph_sizes(grown, 3, 2)[0].max() >= 3
    assert GRAPHS.population(grown)(inputs) == pytest.approx(np.array(wanted))


@pytest.mark.parametrize("kind", ["layers", "graphs"])
def test_company_changes_not_one_bit(grown, kind):
    rng = np.random.default_rng(2)
    brain = GRAPHS if kind == "graphs" else BRAIN
    genomes = grown if kind == "graphs" else rng.random((20, BRAIN.genes))
    inputs = rng.normal(size=(20, 3))
    together = brain.population(genomes)(inputs)
    for rows in (*([row] for row in range(20)), [7, 3, 11]):
        assert np.array_equal(brain.population(genomes[rows])(inputs[rows]), together[rows])
    assert brain.population(genomes[:0])(inputs[:0]).shape == (0, 2)


def test_padding_changes_not_one_bit(grown):
    inputs, padded = np.full((len(grown), 3), 0.3), np.pad(grown, ((0, 0), (0, 9), (0, 0)))
    assert np.array_equal(GRAPHS.population(padded)(inputs), GRAPHS.population(grown)(inputs))


def test_a_network_with_no_working_link_gives_zero():
    assert SMALL.individual(SPLIT[:1])(np.ones(2)).tolist() == [0]


def test_a_loop_is_refused():
    with pytest.raises(InputError, match="circle"):
        SMALL.population(np.array([[[1, 7, 8, 1, 1], [2, 8, 7, 1, 1]]], float))


def test_a_diagram_shows_what_the_network_computes(grown):
    seen = np.random.default_rng(3).normal(size=(5, 3))
    for brain, genome in [*((GRAPHS, g) for g in grown), (BRAIN, np.linspace(0, 1, BRAIN.genes))]:
        diagram = brain.diagram(genome, seen)
        outputs = diagram.activations[:, diagram.columns == diagram.columns.max()]
        assert outputs == pytest.approx(np.array([brain.individual(genome)(x) for x in seen]))
        assert (np.diff(diagram.columns[diagram.links]) > 0).all()


def test_a_layered_diagram_pairs_each_weight_with_its_ends():
    diagram = Diagram.layered([np.array([[1.0, 2.0]]), np.array([[3.0], [4.0]])])
    assert diagram.columns.tolist() == [0, 1, 1, 2]
    assert diagram.links.tolist() == [[0, 1], [0, 2], [1, 3], [2, 3]]
    assert diagram.weights.tolist() == [1, 2, 3, 4]
