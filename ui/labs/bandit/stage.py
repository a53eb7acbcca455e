"""A row of slot machines under what is known of each, or a wall of many runs."""

from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from app.run.frames import Frame
from app.text.numbers import decimals
from sim.records.bandit import SPIN_SECONDS, BanditMoment
from ui.kit import paint
from ui.kit.layer import Layer
from ui.kit.theme import look
from ui.labs.bandit import machine, payoffs, sums, testbed
from ui.labs.buttons import ButtonStage
from ui.labs.stage import Key
from ui.run.handle import RunHandle

ARM_KEYS = "1234567890"


class BanditStage(ButtonStage):
    """A pull needs no simulating again, so this always shows the newest."""

    def __init__(self, run: RunHandle) -> None:
        super().__init__(run)
        settings = run.record.spec.settings["world"]
        self.runs, self.arms = settings["runs"], settings["arms"]
        self.wide = self.runs > 1
        self._layers = [Layer() for _ in range(self.arms)]
        self._pulls, self._new_pull = run.record.moment.round, False

    @property
    def shown(self) -> Frame:
        return self.latest

    @property
    def casino(self) -> BanditMoment:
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

    def headline(self) -> list[tuple[str, str]]:
        casino, row = self.casino, self.latest.row
        pulls = "Pulls", f"{self.latest.evaluations:,}"
        if self.runs > 1:
            best = f"{row['on_best_arm']:.0%}" if row else "–"
            reward = decimals(row["return"]) if row else "–"
            return [pulls, ("On best arm", best), ("Reward", reward)]
        regret = decimals(casino.regrets.sum(), 1) if casino.settings["revealed"] else "?"
        places = int(casino.settings["kind"] != "win-or-lose")
        return [pulls, ("Won", decimals(casino.winnings, places)), ("Regret", regret)]

    def shortcuts(self) -> dict[str, Key]:
        if self.runs > 1:
            return {}
        keys = {
            key: Key(f"Pull arm {arm + 1}", partial(self.run.move, arm))
            for arm, key in enumerate(ARM_KEYS[: self.arms])
            if not self.contender
        }
        return keys | {"H": Key("Reveal or hide the true payoffs", self.reveal)}

    def reveal(self) -> None:
        """Show the truth, or hide it again."""
        revealed = self.run.record.current.settings["world"]["revealed"]
        self.run.set("world", {"revealed": not revealed})

    def draw(self, painter: QPainter, area: QRectF) -> None:
        free = self.below_headline(area)
        if self.runs > 1:
            testbed.draw(painter, free, self.casino.ranks, self.runs, self.arms)
            return
        free.setBottom(self._draw_footer(painter, free) - look.px(6))
        free.setLeft(free.left() + paint.text_width("−10", "small") + look.px(4))
        column = free.width() / self.arms
        height = min(free.height() * 0.38, column * 0.92 / machine.ASPECT)
        lines = 1 + self._itemised(column)
        floor = free.bottom() - lines * paint.text_height("small") - look.px(2)
        plot = QRectF(free.left(), free.top(), free.width(), floor - height - free.top())
        plot.adjust(0, look.px(4), 0, -look.px(6))
        casino = self.casino
        payoffs.draw_axis(painter, plot, casino)
        for arm, layer in enumerate(self._layers):
            box = QRectF(free.left() + arm * column, free.top(), column, free.height())
            hovered = self.offer_move(f"Arm {arm + 1}", box, arm)
            above = QRectF(box.left() + 2, plot.top(), column - 4, plot.height())
            below = QRectF(box.left(), floor - height, column, height)
            spin = self.spin() if casino.last and casino.last.arm == arm else None
            draw = partial(self._draw_arm, arm, above, below, spin, hovered)
            if spin is not None and spin < 1:
                draw(painter)
            else:
                key = payoffs.appearance(casino, arm), spin, hovered, self._captions(arm, column)
                layer.show(painter, box, (key, floor), draw)

    def _itemised(self, column: float) -> bool:
        """Whether each arm's share of the regret is written under it."""
        widest = paint.text_width(f"regret {self.casino.regrets.max():,.1f}", "small")
        roomy = widest + look.px(8) < column and self.height() > 22 * paint.text_height("small")
        return roomy and bool(self.casino.settings["revealed"])

    def _captions(self, arm: int, column: float) -> tuple[str, ...]:
        pulls = int(self.casino.choice.pulls[arm])
        wordy = paint.text_width(f"{self.latest.evaluations:,} pulls", "small") < column
        count = f"{pulls:,}" + f" pull{'s' * (pulls != 1)}" * wordy
        return (count, f"regret {self.casino.regrets[arm]:,.1f}")[: 1 + self._itemised(column)]

    def _draw_arm(
        self,
        arm: int,
        column: QRectF,
        box: QRectF,
        spin: float | None,
        hovered: bool,
        painter: QPainter,
    ) -> None:
        casino = self.casino
        paid = casino.recent_rewards[casino.recent_arms == arm]
        reel = "" if casino.choice.pulls[arm] else "?"
        if paid.size and casino.settings["kind"] == "win-or-lose":
            reel = "WIN" if paid[-1] else "0"
        elif paid.size:
            reel = decimals(paid[-1], 1)
        payoffs.draw_column(painter, column, casino, arm, self.spin())
        machine.draw(painter, box, arm + 1, reel, spin, hovered)
        x, y, room = box.center().x(), box.bottom() + look.px(2), box.width()
        captions = self._captions(arm, room)
        for words, colour in zip(captions, ("muted", "champion"), strict=False):
            y = paint.text(
                painter, x, y, words, "small", colour, anchor=(0.5, 0), room=room
            ).bottom()

    def _draw_footer(self, painter: QPainter, free: QRectF) -> float:
        words = "Hide the truth" if self.casino.settings["revealed"] else "Reveal the truth"
        button = self.button(painter, free.bottomRight(), words, self.reveal)
        x, y, last = look.px(18), button.center().y(), self.casino.last
        room = button.left() - x - look.px(14)
        if look.presenting or self.contender:  # the card of updates may be out of sight
            tall = button.height() * 0.8
            if room < paint.text_width("−0.00 + 1/10 × (0.00 − (−0.00)) = 0.00", "small", True):
                y, room = button.top() - tall * 0.6, free.right() - x
            if last:
                pieces = sums.working(last, int(self.casino.choice.pulls[last.arm]))
                sums.draw(painter, pieces, x, y, room, tall)
            return min(button.top(), y - tall / 2)
        hints = "Click a machine, or press its number, to pull it", "Click a machine", ""
        hint = next(words for words in hints if paint.text_width(words, "small") <= max(0, room))
        paint.text(painter, x, y, hint, "small", "muted")
        return button.top()


STAGE = BanditStage
