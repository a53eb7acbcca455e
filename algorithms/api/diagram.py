"""A network as the window draws it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.api.state import Array, Floats


@dataclass(frozen=True)
class Diagram:
    """One network, ready to draw. Inputs are the nodes of column 0, outputs those of the last."""

    columns: Array  # each node's column; a column's nodes are drawn from the top in this order
    links: Array  # (links, 2): each link's source node and target node
    weights: Floats
    input_names: tuple[str, ...] = ()
    output_names: tuple[str, ...] = ()
    activations: Floats | None = None  # (moments, nodes), on a scale where 1 is fully on
    enabled: Array | None = None  # which links are switched on; all, if None

    @classmethod
    def layered(
        cls,
        weights: Sequence[Array],
        input_names: tuple[str, ...] = (),
        output_names: tuple[str, ...] = (),
        activations: Sequence[Array] = (),
    ) -> "Diagram":
        """Build a diagram from each layer's weights and, if known, each column's activations."""
        sizes = [len(weights[0]), *(matrix.shape[1] for matrix in weights)]
        firsts = np.cumsum([0, *sizes])
        links = [
            np.indices(matrix.shape).reshape(2, -1).T + firsts[layer : layer + 2]
            for layer, matrix in enumerate(weights)
        ]
        columns = np.repeat(np.arange(len(sizes)), sizes)
        flat = np.concatenate([matrix.ravel() for matrix in weights])
        activity = np.hstack(activations) if len(activations) else None
        return cls(columns, np.concatenate(links), flat, input_names, output_names, activity)
