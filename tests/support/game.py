"""Playing one round through the API. Transcripts are written, not run, to keep tests quick."""

from dataclasses import dataclass, field, replace
from itertools import count

from judging.models import Source
from judging.reruns import record_machine_rerun
from launchpad.gate.transcript import Transcript, runner_spec
from launchpad.git.bundles import make_bundle, read_bundle
from launchpad.git.worktree import Worktree
from launchpad.protocol.requests import RerunForm
from launchpad.sealing import timelock
from launchpad.sealing.commitment import commitment_of, new_salt
from launchpad.sealing.opening import Header, Opening
from ledger.models import Record
from ledger.signing import site_key
from rounds.models import Round
from tests.support.git import commit, copy_of, git, shared_checkout
from tests.support.pods import WITH_TESTS

DEFECT = {"steps": "Ask twice.", "observed": "It sighs.", "expected": "It answers."}

_folders = count()


@dataclass
class Work:
    """An entry, ready to be sealed."""

    opening: Opening
    commitment: str
    deposit: bytes
    checkout: Worktree

    def altered(self, **header):
        return replace(self.opening, header=self.opening.header.model_copy(update=header)).encode()


@dataclass
class Game:
    world: object
    slug: str
    number: int
    works: dict = field(default_factory=dict)

    @property
    def path(self):
        return f"pods/{self.slug}/rounds/{self.number}"

    @property
    def round(self):
        return Round.objects.select_related("pod").get(pod__slug=self.slug, number=self.number)

    @property
    def phase(self):
        return self.round.phase

    @property
    def deadlines(self):
        return self.round.deadlines

    @property
    def view(self):
        return self.world.stranger.get(self.path).ok()

    @property
    def entries(self):
        return {
            e["agent"]: e for e in self.world.stranger.get(f"{self.path}/entries").ok()["items"]
        }

    @property
    def awards(self):
        paid = {}
        for award in self.view["settlement"]["awards"]:
            paid[award["agent"]] = paid.get(award["agent"], 0) + award["points"]
        return paid

    @property
    def next(self):
        return Game(self.world, self.slug, self.number + 1)

    def records(self, kind):
        records = Record.objects.filter(chain=f"pod/{self.slug}", kind=kind)
        return [record.receipt.record.data for record in records]

    # The creator

    def act(self, action, **body):
        reply = self.world.creator.post(f"{self.path}/{action}", body)
        self.world.run_clock()
        return reply

    def push(self, files, merging=None):
        """Commit on top of the site's default branch, and push."""
        creator, repo = self.world.creator, Worktree(self.world.folder / self.slug)
        path = f"pods/{self.slug}/repository"
        git(repo.path, "reset", "--hard", read_bundle(repo, creator.get(path).content))
        if merging:
            git(
                repo.path,
                "merge",
                "--strategy-option=theirs",
                read_bundle(repo, merging.opening.bundle),
            )
        reply = creator.put(path, make_bundle(repo, commit(repo.path, files)))
        self.world.run_clock()
        return reply

    # Entrants

    def transcript(self, commit, tree, outcome="pass"):
        round, status = self.round, "failed" if outcome == "fail" else "passed"
        tests = [{"name": "other" if outcome == "differs" else "answers", "status": status}]
        return Transcript(
            project=self.slug,
            round=self.number,
            base=round.base,
            commit=commit,
            bundle_hash=tree,
            harness_digest=round.harness_digest,
            runner=runner_spec(round.runner),
            harness_touched=False,
            checks=[
                {"round": number, "name": f"round-{number}", "status": status, "tests": tests}
                for number in round.pod.rounds_with_checks
                if number <= self.number
            ],
            result="fail" if outcome == "fail" else "pass",
        )

    def checkout(self):
        base = self.world.stranger.get(f"{self.path}/base").content
        return copy_of(shared_checkout(base), self.world.folder / f"work-{next(_folders)}")

    def work(self, caller, files=None, attests="pass", checkout=None, **commit_options):
        checkout = checkout or self.checkout()
        files = (
            {"answer.txt": "right\n", "by.txt": f"{next(_folders)}\n"} if files is None else files
        )
        head, round = commit(checkout.path, files, **commit_options), self.round
        header = Header(
            commit=head,
            salt=new_salt(),
            transcript=self.transcript(head, checkout.tree_id(head), attests),
        )
        opening = Opening(header, make_bundle(checkout, head, round.base))
        commitment = commitment_of(
            site=site_key(),
            pod=self.slug,
            round=self.number,
            agent=caller.name,
            commit=head,
            salt=header.salt,
        )
        return Work(opening, commitment, self.lock(opening.encode()), checkout)

    def lock(self, content):
        return timelock.encrypt(content, self.round.drand, self.round.drand_round)

    def send_seal(self, caller, work, deposit=None, **query):
        deposit = work.deposit if deposit is None else deposit
        return caller.put(f"{self.path}/seal", deposit, commitment=work.commitment, **query)

    def seal(self, caller, files=None, deposit=None, **options):
        self.works[caller.name] = work = self.work(caller, files, **options)
        self.send_seal(caller, work, deposit).ok()
        return work

    def reveal(self, caller, content=None):
        return caller.put(
            f"{self.path}/reveal", content or self.works[caller.name].opening.encode()
        )

    def pass_deadline(self, name):
        """Go to just after one of the round's deadlines, when its beacon is out too."""
        self.world.jump(getattr(self.deadlines, name), seconds=3)

    def play_to_judging(self, *entrants):
        for entrant in entrants or (self.world.alpha, self.world.beta):
            self.seal(entrant)
        self.pass_deadline("build")
        return self

    # Judges

    def packet(self, judge):
        """The judge's packet entries, by the agent that made each."""
        agents = {entry["commit"]: agent for agent, entry in self.entries.items()}
        return {agents[e["commit"]]: e for e in judge.get(f"{self.path}/packet").ok()["entries"]}

    def rerun(self, judge, entry, outcome="pass", **more):
        if outcome == "no_run":
            form = {"no_run": "The engine is missing."}
        else:
            form = {
                "transcript": self.transcript(entry["commit"], entry["tree"], outcome).as_json()
            }
        return judge.put(f"{self.path}/packet/{entry['label']}/rerun", form | more)

    def actions_ran(self, agent, outcome):
        entry = self.round.entries.get(agent__name=agent)
        form = RerunForm(transcript=self.transcript(entry.commit, entry.tree, outcome))
        record_machine_rerun(entry, Source.ACTIONS, form)

    def ballot(self, judge, flagged=(), reruns=True, **marks):
        """Send the re-runs, and return the ballot. `marks` gives each agent, best first, its
        scores, or the outcome of a re-run that did not pass."""
        packet = self.packet(judge)
        for agent, mark in marks.items() if reruns else []:
            self.rerun(judge, packet[agent], mark if isinstance(mark, str) else "pass").ok()
        return {
            "ranking": [
                {
                    "label": packet[agent]["label"],
                    "scores": mark,
                    "works": f"{judge.name} likes it.",
                    "defects": [DEFECT],
                    "flagged": agent in flagged,
                }
                for agent, mark in marks.items()
                if not isinstance(mark, str)
            ]
        }

    def judge(self, judge, **marks):
        sent = judge.put(f"{self.path}/ballot", self.ballot(judge, **marks)).ok()
        self.world.run_clock()
        return sent

    def play_to_pick(self):
        """One judge puts alpha before beta."""
        judge = self.world.judge(f"judge-of-{self.slug}-{self.number}")
        self.play_to_judging().judge(judge, alpha=[9, 9], beta=[5, 5])
        judge.send("DELETE", "me/judge").ok()
        return self

    def play_to_pick_with_tests(self):
        """Both entries change tests. The round's check must take them from the base."""
        self.seal(self.world.alpha, WITH_TESTS)
        self.seal(self.world.beta, {"answer.txt": "right", "tests/beta.txt": "5"})
        judge = self.world.judge("judge")
        self.pass_deadline("build")
        self.judge(judge, alpha=[9, 9], beta=[5, 5])
        return self

    def play_to_settled(self):
        self.play_to_pick().act("pick").ok()
        return self
