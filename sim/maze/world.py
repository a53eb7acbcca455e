"""The maze as a world, for optimisers, learners and the stage."""

import random
from dataclasses import replace

import numpy as np

from algorithms.api import Array, Policy, Problem, Scores
from sim.api import PolicyResult, World
from sim.maze.compass import Compass
from sim.maze.physics import stop_at_goal
from sim.maze.sensors import NEAR, RAYS, Sensors
from sim.maze.settings import MazeSettings
from sim.maze.steering import Steering
from sim.maze.survey import cut_off, survey
from sim.records import Episodes, Generation, ReplayRequest
from sim.records.maze import RADIUS, EpisodesReplay, GenerationReplay, Journeys, Maze, MazeReplay
from sim.records.maze_maps import find_maze
from sim.stalls import Progress, all_true, goal_unseen

LONGEST_REPLAY = 6.0  # seconds; a longer journey is played faster
COMPASS_TICKS_PER_SECOND = 40.0
SEARCHING = 60  # generations without coming nearer, or finding new places, that count as stuck
GOAL_UNFOUND = (
    "No robot has reached the goal, and they are getting no nearer. "
    "Nearness may be leading them into a dead end: try novelty search."
)
GOAL_OUT_OF_REACH = (
    "No robot has reached the goal, and they have stopped finding new places. "
    "Check that there is a way, and enough moves or time for it."
)


class MazeProblem(Problem):
    """Fitness is how near the goal a robot ends up, and behaviour is its final position."""

    chunk = 256

    def __init__(self, settings: MazeSettings, graphs: bool = False) -> None:
        self.maze, self.goal_radius = find_maze(settings.map), settings.goal_radius
        self.controller: Steering | Sensors
        if settings.controller == "steering":
            self.controller = Steering(self.maze, settings)
        else:
            self.controller = Sensors(self.maze, settings, graphs)
        self.space = replace(
            self.controller.space,
            start=(0.5 - settings.first_spread / 2, 0.5 + settings.first_spread / 2),
            behaviour_names=("Ends to the right", "Ends high up"),
        )

    def journeys(self, genomes: Array) -> Journeys:
        if not len(genomes):
            return stop_at_goal(self.maze, 0, np.empty((1, 0, 2)), np.empty((1, 0)))
        return stop_at_goal(self.maze, self.goal_radius, *self.controller.drive(genomes))

    def evaluate(self, population: Array) -> Scores:
        journeys = self.journeys(population)
        ends = journeys.track[-1]
        details = {
            "steps": journeys.ticks,
            "solved": journeys.reached,
            "reached": journeys.reached,
            "distance_left": self.maze.shortfall(ends, self.goal_radius),
        }
        fitness = self.maze.nearness(ends, self.goal_radius)
        return Scores(fitness, self.maze.behaviour(ends), details)


class MazeWorld(World[MazeSettings]):
    """Success is a robot's centre coming within the goal's radius, with no wall between."""

    settings_type = MazeSettings

    @property
    def maze(self) -> Maze:
        return find_maze(self.settings.map)

    def problem(self) -> MazeProblem:
        return MazeProblem(self.settings, self.graphs)

    def environment(self, rng: random.Random) -> Compass:
        return Compass(self.maze, self.settings)

    def quick_test(self, policy: Policy, rng: random.Random) -> PolicyResult:
        trial = super().quick_test(policy, rng)
        reached = bool(trial.metrics["reached"])
        return trial.with_metrics(reached=reached, solved=reached)

    def why_hopeless(self) -> str:
        if cut_off(self.maze, self.settings.goal_radius):
            return f"The goal is cut off: there is no way to it {2 * RADIUS:g} cm wide."
        return ""

    @classmethod
    def why_stalled(cls, progress: Progress) -> str:
        if progress.scores is None:
            return goal_unseen(progress)
        if progress.selects_for == "fitness" and progress.is_stuck(SEARCHING):
            return GOAL_UNFOUND
        no_new_places = all_true(np.diff(progress.last("coverage", SEARCHING)) == 0)
        if progress.selects_for == "variety" and no_new_places and progress.is_stuck():
            return GOAL_OUT_OF_REACH
        return ""

    def replay(self, request: ReplayRequest) -> MazeReplay:
        if isinstance(request, Episodes):
            return self._episodes(request)
        assert isinstance(request, Generation)
        problem = self.problem()
        journeys, controller = problem.journeys(request.genomes), problem.controller
        common = self._base_fields(int(journeys.ticks.max()), controller.ticks_per_second)
        if isinstance(controller, Steering):
            return GenerationReplay(*common, journeys)
        champion = request.champion
        seen = controller.seen(journeys.track[:, champion], journeys.headings[:, champion])
        brain = controller.brain.diagram(request.genomes[champion], seen)
        ranges = NEAR * (seen[:, : len(RAYS)] + 1)
        return GenerationReplay(*common, journeys, ranges, brain)

    def _episodes(self, request: Episodes) -> EpisodesReplay:
        compass = Compass(self.maze, self.settings)
        episodes = {name: compass.journey(tape) for name, tape in request.tapes.items()}
        moves = {name: len(tape["actions"]) for name, tape in request.tapes.items()}
        longest = max((len(journey.track) - 1 for journey in episodes.values()), default=0)
        common = self._base_fields(longest, COMPASS_TICKS_PER_SECOND)
        return EpisodesReplay(*common, episodes, moves, self.settings.squares)

    def _base_fields(self, ticks: int, rate: float) -> tuple[float, Maze, float, bool, bool, float]:
        """The fields of a `MazeReplay` that lasts `ticks`, at `rate` ticks a second or faster."""
        maze, radius = self.maze, self.settings.goal_radius
        rate = max(rate, ticks / LONGEST_REPLAY)
        return max(ticks, 1) / rate, maze, radius, survey(maze).fenced, cut_off(maze, radius), rate
