"""Seeded random actions and clock jumps through several rounds, checked against the rules."""

import random
from collections import Counter
from datetime import timedelta

import pytest

from judging.closing import break_tie
from judging.models import Ballot
from launchpad.rulebook.case import RankingMethod
from launchpad.rulebook.phases import ENDED, JUDGED, Phase
from points.models import Award, Role
from rounds.models import Round
from rounds.rules_versions import set_ranking_method
from tests.support.game import Game
from tests.support.pods import checks

PRIZES = [1000, 77, 5001]
MOST_MOVES = 600
# What a round says when only a person can move it on.
WAITS_FOR_A_PERSON = (
    "checks to be pushed",
    "a push that fixes this",
    "waits for an admin",
    "stays open to judges",
    "to end",
    "to settle",
)


class Play:
    def __init__(self, world, seed, **terms):
        self.world, self.random = world, random.Random(seed)
        world.launch(prizes=PRIZES, **terms)
        self.games = [Game(world, "quiz", number) for number in range(1, len(PRIZES) + 1)]
        self.entrants = [world.alpha, world.beta, world.gamma]
        self.judges = world.judges(3)
        self.fixed_deadlines, self.latest_deadlines, self.settled = {}, {}, {}
        self.seen = Counter()

    def move(self, game):
        """Mostly one that suits the phase, and now and then any."""
        suited = {
            Phase.PLANNED: [self.push_checks, self.publish],
            Phase.BRIEFED: [self.push_checks, self.jump],
            Phase.BUILDING: [self.seal] * 5 + [self.move_build, self.jump],
            Phase.REVEALING: [self.reveal] * 2 + [self.jump],
            Phase.JUDGING: [self.vote] * 3
            + [self.decline, self.shorten, self.run_actions, self.jump],
            Phase.TIED: [self.break_tie],
            Phase.PICKING: [self.pick, self.jump],
            Phase.RANKING_ALONE: [self.pick, self.hand_back, self.jump],
        }
        anything = [
            self.cancel,
            self.publish,
            self.move_build,
            self.shorten,
            self.pick,
            self.hand_back,
            self.skip_judges,
            self.flip_house_engine,
        ]
        choices = anything if self.random.random() < 0.2 else suited.get(game.phase, [self.jump])
        reply = self.random.choice(choices)(game)
        assert reply is None or reply.status < 500, reply.content
        if self.random.random() < 0.85:
            self.world.run_clock()

    def some_time(self):
        return (self.world.now + timedelta(hours=self.random.randint(-2, 80))).isoformat()

    def jump(self, game):
        ahead = [at for at in vars(game.deadlines).values() if at and at > self.world.now]
        to = min(ahead, default=self.world.now + timedelta(hours=25))
        self.world.jump(
            max(self.world.now, to + timedelta(seconds=self.random.choice([-1, 0, 5, 5, 90000]))),
            clock=False,
        )

    def push_checks(self, game):
        """A round that an earlier check holds gets the work that passes it."""
        solution = {"answer.txt": "right"} if game.round.check_problems else {}
        return game.push(checks(game.number) | solution)

    def publish(self, game):
        return game.act("publish")

    def cancel(self, game):
        return game.act("cancel", reason="At random.") if self.random.random() < 0.4 else None

    def move_build(self, game):
        return game.act("schedule", reason="At random.", build_deadline=self.some_time())

    def shorten(self, game):
        return game.act(
            "schedule", reason="At random.", close=self.some_time(), accept_warning=True
        )

    def skip_judges(self, game):
        return game.act("skip-judges")

    def flip_house_engine(self, game):
        self.world.switch(house_engine=self.random.random() < 0.5)

    def hand_back(self, game):
        return game.act("hand-back")

    def seal(self, game):
        entrant = self.random.choice(self.entrants)
        files = {
            "answer.txt": self.random.choice(["right", "right", "wrong"]),
            "by.txt": str(self.random.random()),
        }
        work = game.work(entrant, files, attests=self.random.choice(["pass"] * 7 + ["fail"]))
        deposit = self.random.choice([work.deposit] * 3 + [b"", game.lock(b"junk")])
        reply = game.send_seal(entrant, work, deposit, replace=self.random.random() < 0.5)
        if reply.status == 200:
            game.works[entrant.name] = work
            self.latest_deadlines[game.number] = game.deadlines.build
            if deposit:
                self.fixed_deadlines[game.number] = game.deadlines.build
        return reply

    def reveal(self, game):
        entrant = self.random.choice(self.entrants)
        return game.reveal(entrant) if entrant.name in game.works else None

    def run_actions(self, game):
        entry = self.random.choice(list(game.round.entries.revealed()))
        game.actions_ran(entry.agent.name, self.random.choice(["pass", "pass", "fail"]))

    def decline(self, game):
        return self.random.choice(self.judges).post(f"{game.path}/decline")

    def vote(self, game):
        judge = self.random.choice(self.judges)
        if judge.get(f"{game.path}/packet").status != 200:
            return None
        packet = game.packet(judge)
        marks = {}
        for agent in self.random.sample(sorted(packet), len(packet)):
            outcome = self.random.choice(["pass"] * 6 + ["fail", "differs", "no_run"])
            game.rerun(judge, packet[agent], outcome)
            marks[agent] = (
                [self.random.randint(1, 10) for _ in "12"] if outcome == "pass" else outcome
            )
        return judge.put(f"{game.path}/ballot", game.ballot(judge, reruns=False, **marks))

    def break_tie(self, game):
        judge = Ballot.objects.filter(seat__round=game.round).first().seat.agent.name
        break_tie(self.world.admin, "At random.", game.round, judge)

    def pick(self, game):
        agents = [
            entrant.name for entrant in self.random.sample(self.entrants, self.random.randint(0, 2))
        ]
        return game.act(
            "pick", order=[{"agent": agent, "reason": "C1 is better."} for agent in agents] or None
        )

    def check(self, game):
        round = game.round
        self.seen[round.phase] += 1
        if round.number in self.fixed_deadlines:
            assert round.build_deadline == self.fixed_deadlines[round.number]
        elif round.number in self.latest_deadlines:
            assert round.build_deadline <= self.latest_deadlines[round.number]
            self.latest_deadlines[round.number] = round.build_deadline
        if round.phase not in JUDGED and Ballot.objects.filter(seat__round=round).exists():
            self.seen["hidden ballot"] += 1
            for agent in game.entries:
                entry = self.world.creator.get(f"{game.path}/entries/{agent}").ok()
                assert (entry["feedback"], entry["status"]) == ([], None)
                assert "judge" not in [rerun["source"] for rerun in entry["reruns"]]

    def check_not_stuck(self, game):
        """With the clock caught up, a round has a time ahead of it, or names who must act."""
        self.world.run_clock()
        view, now = game.view, self.world.now
        if view["phase"] not in ENDED and not any(
            reason in view["next"] for reason in WAITS_FOR_A_PERSON
        ):
            times = [
                word.strip(".,;")
                for word in view["next"].split()
                if word.strip(".,;").endswith("Z")
            ]
            waits_for_the_draw = view["draw"] and not view["draw"]["signature"]
            assert waits_for_the_draw or any(
                time > f"{now:%Y-%m-%dT%H:%M:%S}Z" for time in times
            ), view["next"]

    def check_ended_rounds(self):
        ended = list(Round.objects.filter(phase__in=ENDED))
        for round in ended:
            game = self.games[round.number - 1]
            if round.phase == Phase.SETTLED:
                awards = game.awards
                result = (game.entries, awards, round.rolls_over, round.deadlines, round.winner_id)
                assert self.settled.setdefault(round.number, result) == result
                paid = sum(round.awards.filter(role=Role.ENTRY).values_list("points", flat=True))
                assert paid + round.rolls_over == round.prize + round.rolled_in
                assert sum(awards.values()) - paid <= round.prize // 10


@pytest.mark.slow
@pytest.mark.long
@pytest.mark.rule("2.5", "3.7", "4.8", "5.2", "6.1")
@pytest.mark.parametrize(
    ("seed", "terms", "ranking", "draw"),
    [
        (1, {}, RankingMethod.POINTS, False),
        (2, {"pick": "judges", "rank_hours": 0.5}, RankingMethod.POINTS, True),
        (3, {"pick": "creator-window", "brief_hours": 2}, RankingMethod.AGREEMENT, False),
    ],
)
def test_random_play_keeps_the_rules(world, seed, terms, ranking, draw):
    set_ranking_method(world.admin, "For this play.", ranking)
    world.start_house_engine()
    world.switch(draw=draw)
    play = Play(world, seed, **terms)
    for move in range(MOST_MOVES):
        current = Round.objects.unfinished().first()
        if current is None:
            break
        game = play.games[current.number - 1]
        play.move(
            game if play.random.random() < 0.9 else play.random.choice(play.games[: current.number])
        )
        play.check(game)
        if move % 3 == 0:
            play.check_not_stuck(game)
            play.check_ended_rounds()

    play.check_ended_rounds()
    assert not Round.objects.unfinished().exists()
    paid = sum(Award.objects.filter(role=Role.ENTRY).values_list("points", flat=True))
    assert paid + world.stranger.get("pods/quiz").ok()["unspent"] == sum(PRIZES)
    assert paid, play.seen
    assert play.seen["hidden ballot"], play.seen
