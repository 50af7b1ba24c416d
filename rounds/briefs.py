"""Writing and publishing briefs (rules 2.2 to 2.4)."""

from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet

from accounts.models import Account, Switches
from launchpad import limits
from launchpad.canonical import hash_json
from launchpad.errors import Refusal
from launchpad.podfile import Criterion, RoundBrief
from launchpad.protocol.records import SITE, BriefEdited, BriefPublished
from launchpad.protocol.requests import BriefForm
from launchpad.rulebook.case import RankingMethod
from launchpad.rulebook.phases import UNOPENED, Phase, RevealMode
from launchpad.rulebook.versions import HashedBrief, judge_setup
from launchpad.rulebook.weights import weight_of
from ledger.locking import LockedChain
from rounds.forges import forge_of
from rounds.locking import lock_pod, lock_round, require_creator, require_phase
from rounds.models import Pod, Round
from rounds.rules_versions import current_rules
from rounds.syncing import sync
from rounds.terms import add_round, is_stored, prize_is_frozen, write_brief


def append_round(creator: Account, pod: Pod, form: BriefForm) -> Round:
    require_creator(creator, pod)
    with lock_pod(pod) as chain:
        number = pod.rounds.count() + 1
        if number > limits.ROUNDS_PER_POD:
            raise Refusal(
                "too_many_rounds",
                f"A pod has at most {limits.ROUNDS_PER_POD} rounds.",
                remedy="Launch a new pod from this one's default branch.",
            )
        return add_round(chain, pod, _declared(number, form), on_site=True)


def edit_brief(creator: Account, round: Round, form: BriefForm) -> None:
    require_creator(creator, round.pod)
    with lock_round(round) as chain:
        _edit(chain, round, form, creator)


def check_edit(round: Round, form: BriefForm) -> None:
    require_phase(round, Phase.PLANNED, to="have its brief edited", rule="2.3")
    if prize_is_frozen(round) and form.prize != round.prize:
        raise Refusal(
            "prize_frozen",
            f"The prize of round {round} froze at the pod's first opening.",
            remedy=f"Keep it at {round.prize}, or append a round.",
            rule="2.1",
        )


def _edit(chain: LockedChain, round: Round, form: BriefForm, creator: Account) -> None:
    check_edit(round, form)
    round.brief.edited_on_site = True
    write_brief(round, round.brief, _declared(round.number, form))
    chain.record(BriefEdited(round=round.number, prize=round.prize), creator.actor)


def unopened_before(round: Round) -> Round | None:
    return Round.objects.before(round).filter(phase__in=UNOPENED).first()


def publish_brief(creator: Account, round: Round, form: BriefForm | None = None) -> None:
    """Publish a brief. With `form`, publish exactly that text in place of the saved one."""
    require_creator(creator, round.pod)
    sync(round.pod)
    with lock_round(round) as chain:
        require_phase(round, Phase.PLANNED, to="publish its brief", rule="2.3")
        if unopened := unopened_before(round):
            raise Refusal(
                "brief_too_early",
                f"Round {unopened.number} has not opened yet.",
                remedy="Publish this brief once it has. Until then you can edit it.",
                rule="2.4",
            )
        if form and not is_stored(round, _declared(round.number, form)):
            _edit(chain, round, form, creator)
        if not round.brief.text:
            raise Refusal(
                "brief_empty",
                f"Round {round} has criteria, and no brief yet.",
                remedy=f"Write it on the page {round.get_absolute_url()}/manage. "
                "This round does not follow the pod file."
                if round.brief.edited_on_site
                else "Write it under the round's criteria in the pod file, and push.",
                rule="2.3",
            )
        _publish(chain, round, creator.actor)


def due_to_publish_brief(now: datetime) -> QuerySet[Round]:
    earlier = Round.objects.filter(pod=OuterRef("pod"), number__lt=OuterRef("number"))
    next_up = Round.objects.filter(~Exists(earlier.unfinished()), phase=Phase.PLANNED)
    return next_up.exclude(brief__text="").filter(pod__file_problem="").select_related("pod")


def publish_due_brief(round: Round) -> None:
    sync(round.pod)
    with lock_round(round) as chain:
        if due_to_publish_brief(chain.now).contains(round) and round.has_checks:
            _publish(chain, round, SITE)


def brief_document(round: Round) -> HashedBrief:
    brief = round.brief
    assert brief.rules
    return {
        "pod": round.pod.slug,
        "round": round.number,
        "title": round.title,
        "prize": round.prize,
        "text": brief.text,
        "criteria": brief.criteria,
        "season": round.season,
        "reveal_mode": round.reveal_mode,
        "runner": round.runner,
        "rules_hash": brief.rules.hash,
        "judge_setup_hash": brief.judge_setup_hash,
    }


def _publish(chain: LockedChain, round: Round, actor: str) -> None:
    switches, rules, brief = Switches.current(), current_rules(), round.brief
    round.phase, round.season, round.runner = Phase.BRIEFED, switches.season, round.pod.runner
    by_platform = forge_of(round.pod).can_publish and not switches.agent_reveal
    round.reveal_mode = (RevealMode.PLATFORM if by_platform else RevealMode.AGENT).value
    round.save()
    brief.published_at, brief.rules = chain.now, rules
    brief.judge_setup = judge_setup(brief.criteria, RankingMethod(rules.ranking))
    brief.judge_setup_hash = hash_json(brief.judge_setup)
    brief.hash = hash_json(brief_document(round))
    brief.save()
    chain.record(
        BriefPublished(
            round=round.number,
            hash=brief.hash,
            rules_hash=rules.hash,
            judge_setup_hash=brief.judge_setup_hash,
            prize=round.prize,
            runner=round.runner,
            reveal_mode=round.reveal_mode,
        ),
        actor,
    )


def _declared(number: int, form: BriefForm) -> RoundBrief:
    criteria = tuple(Criterion(text, weight_of(text)) for text in form.criteria)
    return RoundBrief(number, form.title, form.prize, criteria, form.text)
