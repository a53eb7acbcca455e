"""A row of slot machines under their estimates or, with many runs, a tile for each run."""

from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from app.run.frames import Frame
from app.text.numbers import decimals
from sim.records import Replay
from sim.records.bandit import SPIN_SECONDS, BanditMoment
from ui.kit import paint
from ui.kit.notes import draw_note
from ui.kit.theme import look
from ui.labs.bandit import machine, payoffs, sums, testbed
from ui.labs.stage import ButtonStage, Key
from ui.run.handle import RunHandle

ARM_KEYS = "1234567890"


class BanditStage(ButtonStage[Replay]):
    """Always shows the newest frame, because a pull needs no replay to be simulated."""

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        settings = run.record.spec.settings["world"]
        self.runs, self.arms = settings["runs"], settings["arms"]
        self.wide = self.runs > 1
        self._pulls, self._new_pull = run.record.moment.round, False

    @property
    def shown(self) -> Frame:
        return self.latest

    @property
    def bandit(self) -> BanditMoment:
        assert isinstance(self.latest.request, BanditMoment)
        return self.latest.request

    def prepare(self) -> None:
        pulls = super().shown.moment.round
        self._pulls, self._new_pull = pulls, pulls == self._pulls + 1

    def spin(self) -> float:
        """How far the last pull's animation has got, from 0 to 1."""
        if self.latest.moment.round == self._pulls + 1:
            return 0.0
        playing = self._new_pull and self.latest.moment.round == self._pulls
        return min(1.0, self.run.age / SPIN_SECONDS) if playing else 1.0

    def _spin_of(self, arm: int) -> float | None:
        return self.spin() if self.bandit.last and self.bandit.last.arm == arm else None

    def headline(self) -> list[tuple[str, str]]:
        bandit, row = self.bandit, self.latest.row
        pulls = "Pulls", f"{self.latest.evaluations:,}"
        if self.runs > 1:
            best = f"{row['on_best_arm']:.0%}" if row else "–"
            reward = decimals(row["return"]) if row else "–"
            return [pulls, ("On best arm", best), ("Reward", reward)]
        regret = decimals(bandit.regrets.sum(), 1) if bandit.settings["revealed"] else "?"
        places = 0 if bandit.settings["kind"] == "win-or-lose" else 1
        return [pulls, ("Won", decimals(bandit.winnings, places)), ("Regret", regret)]

    def shortcuts(self) -> dict[str, Key]:
        if self.runs > 1:
            return {}
        keys = {
            key: Key(f"Pull arm {arm + 1}", partial(self.run.move, arm))
            for arm, key in enumerate(ARM_KEYS[: self.arms])
            if not self.race_banner
        }
        return keys | {"H": Key("Reveal or hide the true payoffs", self.toggle_reveal)}

    def toggle_reveal(self) -> None:
        revealed = self.run.record.current.settings["world"]["revealed"]
        self.run.set("world", {"revealed": not revealed})

    def draw(self, painter: QPainter, area: QRectF) -> None:
        free = self.below_headline(area)
        if self.runs > 1:
            testbed.draw(painter, free, self.bandit.ranks, self.runs, self.arms)
            return
        free.setBottom(self._draw_footer(painter, free) - look.px(6))
        free.setLeft(free.left() + paint.text_width("−10", "small") + look.px(4))
        column = free.width() / self.arms
        height = min(free.height() * 0.38, column * 0.92 / machine.ASPECT)
        lines = 2 if self._shows_regrets(column) else 1
        floor = free.bottom() - lines * paint.text_height("small") - look.px(2)
        plot = QRectF(free.left(), free.top(), free.width(), floor - height - free.top())
        plot.adjust(0, look.px(4), 0, -look.px(6))
        payoffs.draw_axis(painter, plot, self.bandit)
        for arm in range(self.arms):
            box = QRectF(free.left() + arm * column, free.top(), column, free.height())
            hovered = self.add_move_target(f"Arm {arm + 1}", box, arm)
            above = QRectF(box.left() + 2, plot.top(), column - 4, plot.height())
            below = QRectF(box.left(), floor - height, column, height)
            spin = self._spin_of(arm)
            draw = partial(self._draw_arm, arm, above, below, hovered)
            if spin is not None and spin < 1:
                draw(painter)
            else:
                key = payoffs.appearance(self.bandit, arm), self._captions(arm, column)
                self.cached[f"arm {arm}"].show(painter, box, (key, spin, hovered, floor), draw)

    def _shows_regrets(self, column: float) -> bool:
        """Whether to write each arm's share of the regret under it."""
        widest = paint.text_width(f"regret {self.bandit.regrets.max():,.1f}", "small")
        roomy = widest + look.px(8) < column and self.height() > 22 * paint.text_height("small")
        return roomy and bool(self.bandit.settings["revealed"])

    def _captions(self, arm: int, column: float) -> tuple[str, ...]:
        pulls = int(self.bandit.choice.pulls[arm])
        count = f"{pulls:,}"
        if paint.text_width(f"{self.latest.evaluations:,} pulls", "small") < column:
            count += " pull" if pulls == 1 else " pulls"
        if self._shows_regrets(column):
            return count, f"regret {self.bandit.regrets[arm]:,.1f}"
        return (count,)

    def _draw_arm(
        self, arm: int, column: QRectF, box: QRectF, hovered: bool, painter: QPainter
    ) -> None:
        bandit = self.bandit
        paid = bandit.recent_rewards[bandit.recent_arms == arm]
        reel = "" if bandit.choice.pulls[arm] else "?"
        if paid.size and bandit.settings["kind"] == "win-or-lose":
            reel = "WIN" if paid[-1] else "0"
        elif paid.size:
            reel = decimals(paid[-1], 1)
        payoffs.draw_column(painter, column, bandit, arm, self.spin())
        machine.draw(painter, box, arm + 1, reel, self._spin_of(arm), hovered)
        x, y, room = box.center().x(), box.bottom() + look.px(2), box.width()
        for words, colour in zip(self._captions(arm, room), ("muted", "champion"), strict=False):
            y = draw_note(painter, x, y, words, "top", colour, room=room).bottom()

    def _draw_footer(self, painter: QPainter, free: QRectF) -> float:
        """Draw the button, beside the last update or a hint, and return the footer's top."""
        words = "Hide the truth" if self.bandit.settings["revealed"] else "Reveal the truth"
        button = self.button(painter, free.bottomRight(), words, self.toggle_reveal)
        x, y, last = look.px(18), button.center().y(), self.bandit.last
        room = button.left() - x - look.px(14)
        if (
            look.presenting or self.race_banner
        ):  # the Update view may be hidden, so show its sum here
            tall = button.height() * 0.8
            if room < paint.text_width("−0.00 + 1/10 × (0.00 − (−0.00)) = 0.00", "small", True):
                y, room = button.top() - tall * 0.6, free.right() - x
            if last:
                pieces = sums.working(last, int(self.bandit.choice.pulls[last.arm]))
                sums.draw(painter, pieces, QRectF(x, y - tall / 2, room, tall), align=0)
            return min(button.top(), y - tall / 2)
        hints = "Click a machine, or press its number, to pull it", "Click a machine", ""
        hint = next(words for words in hints if paint.text_width(words, "small") <= max(0, room))
        draw_note(painter, x, y, hint)
        return button.top()


STAGE = BanditStage
