"""The blind robot: each gene is a turn, followed by one move straight on."""

import numpy as np

from algorithms.api import Array, Floats, SearchSpace
from sim.maze.physics import TICK, TOP_SPEED, crowd
from sim.maze.settings import MazeSettings
from sim.records.maze import Maze

TICKS_PER_MOVE = 4


class Steering:
    """Drives a population of lists of turns."""

    ticks_per_second = 50.0

    def __init__(self, maze: Maze, settings: MazeSettings) -> None:
        self.maze, self.settings = maze, settings
        names = tuple(f"Turn {move + 1}" for move in range(settings.moves))
        self.space = SearchSpace(settings.moves, gene_names=names)

    def drive(self, genomes: Array) -> tuple[Floats, Array]:
        """Every robot's position and heading at each tick."""
        turns = (2 * genomes.T - 1) * self.settings.max_turn
        by_move = np.radians(self.maze.heading + turns.cumsum(axis=0), order="C")
        velocities = TOP_SPEED * np.stack([np.cos(by_move), np.sin(by_move)], axis=-1)
        ticks = np.arange(len(turns) * TICKS_PER_MOVE + 1)
        moves = np.minimum(ticks // TICKS_PER_MOVE, len(turns) - 1)
        track = np.empty((len(ticks), len(genomes), 2))
        robots = crowd(self.maze, self.settings.sliding, len(genomes))
        for move, positions in zip(moves, track, strict=True):
            robots.step(TICK, velocities[move], positions)
        return track, by_move[moves]
