"""Updates a pod's unfrozen terms and briefs from its pod file (rules 2.1 to 2.3)."""

from dataclasses import replace
from datetime import timedelta

from accounts.models import Switches
from launchpad.canonical import hash_json
from launchpad.errors import Refusal
from launchpad.podfile import PodFile, RoundBrief
from launchpad.protocol.records import BriefEdited, PodEdited, PodFrozen, PodTerms, RoundAppended
from launchpad.rulebook.phases import Phase
from launchpad.rulebook.reruns import allows_site_reruns
from ledger.locking import LockedChain
from rounds.invited import notes_on_names, require_valid_names
from rounds.models import Brief, Pod, Round

FORM_NOTE = (
    "The title, pitch and terms were set on the site, and do not follow the pod file."
    " Change them on the pod's management page."
)
REMOVED_NOTE = (
    "The pod file still lists more rounds than the launch form kept, so it adds no round."
    " Take the removed ones out of it and push, or append a round on the site."
)
NO_HOUSE_RUNS_NOTE = (
    "The pod lets judges rely on the site's re-runs, but this site runs no checks. Each judge must"
    " re-run the entries until the operator switches house runs on (rule 4.28)."
)


def terms_of(pod: Pod) -> PodTerms:
    return PodTerms(
        payout=pod.payout,
        pick=pod.pick_rule,
        seconds={name: span // timedelta(seconds=1) for name, span in vars(pod.windows).items()},
        prizes=list(pod.rounds.values_list("prize", flat=True)),
        entrants=pod.entrants,
        judges=pod.judges,
        site_reruns=pod.site_reruns,
    )


def freeze_terms(chain: LockedChain, pod: Pod) -> None:
    if not pod.terms_hash:
        terms = terms_of(pod)
        pod.frozen_terms = terms.as_json()
        pod.terms_hash = hash_json(pod.frozen_terms)
        pod.save()
        chain.record(PodFrozen(terms=terms, hash=pod.terms_hash))


def prize_is_frozen(round: Round) -> bool:
    frozen = round.pod.frozen_terms
    return frozen is not None and round.number <= len(frozen["prizes"])


def require_valid_terms(pod: Pod, file: PodFile) -> None:
    """Refuse what cannot become the pod's terms. Frozen terms take nothing from a file."""
    require_valid_names(pod, file)
    if pod.terms_hash or not file.site_reruns:
        return
    for round in Round.objects.filter(pod=pod.pk, phase=Phase.BRIEFED):
        if round.brief.rules and not allows_site_reruns(round.brief.rules.text):
            raise Refusal(
                "rules_too_old",
                f"Round {round} was briefed under rules by which each judge re-runs the entries.",
                remedy="Leave the re-runs to the judges, or cancel that round first.",
                rule="4.28",
            )


def notes_on_reruns(pod: Pod) -> list[str]:
    return [NO_HOUSE_RUNS_NOTE] if pod.site_reruns and not Switches.current().house_engine else []


def follow_pod_file(chain: LockedChain, pod: Pod, file: PodFile) -> list[str]:
    """Update a pod from its file, and return a note for each change that has no effect."""
    named, site_reruns = (pod.entrants, pod.judges), pod.site_reruns
    notes = [FORM_NOTE] if pod.described_on_site else _follow_terms(pod, file)
    pod.save()
    if (pod.entrants, pod.judges) != named:
        notes += notes_on_names(pod)
    if not site_reruns:
        notes += notes_on_reruns(pod)
    rounds = {round.number: round for round in pod.rounds.select_related("brief")}
    if pod.has_removed_rounds and len(file.rounds) <= len(rounds):
        pod.has_removed_rounds = False
        pod.save()
    notes += [REMOVED_NOTE] * pod.has_removed_rounds
    for declared in file.rounds:
        if round := rounds.pop(declared.number, None):
            notes += _follow_brief(chain, round, declared)
        elif not pod.has_removed_rounds:
            add_round(chain, pod, declared)
    return notes + _drop_undeclared(pod, list(rounds.values()))


def keep_what_the_form_changed(pod: Pod, form: PodFile, file: PodFile | None) -> None:
    """Mark what the launch form changed, so that the next push does not undo it."""
    pod.described_on_site = file is None or replace(form, rounds=()) != replace(file, rounds=())
    pod.has_removed_rounds = file is not None and len(form.rounds) < len(file.rounds)
    changed = [brief.number for brief in form.rounds if not (file and brief in file.rounds)]
    Brief.objects.filter(round__pod=pod, round__number__in=changed).update(edited_on_site=True)


def notes_on_moved_rounds(form: PodFile, file: PodFile, with_checks: list[int]) -> list[str]:
    """Return a note for each round with checks that the launch form gave a new number."""
    kept = {(brief.number, brief.title) for brief in file.rounds}
    was = {brief.title: brief.number for brief in file.rounds}
    return [
        f"Round {brief.number} was round {old} in the pod file. Its checks are now those in"
        f" `.launchpad/checks/round-{brief.number}/`, so move the right ones there and push."
        for brief in form.rounds
        if (brief.number, brief.title) not in kept
        and (old := was.get(brief.title))
        and {old, brief.number} & set(with_checks)
    ]


def change_terms(chain: LockedChain, pod: Pod, described: PodFile) -> None:
    """Take all but the rounds from a form on the site. The caller holds the pod's lock."""
    require_valid_terms(pod, described)
    if frozen := _follow_terms(pod, described):
        pod.refresh_from_db()
        remedy = "Leave those as they are. The title, pitch and runner can still change."
        raise Refusal("terms_frozen", frozen[0], remedy=remedy, rule="2.1")
    pod.described_on_site = True
    pod.save()
    chain.record(PodEdited(terms=terms_of(pod)), pod.creator.actor)


def add_round(
    chain: LockedChain, pod: Pod, declared: RoundBrief, *, on_site: bool = False
) -> Round:
    round = Round(pod=pod, number=declared.number)
    write_brief(round, Brief(round=round, edited_on_site=on_site), declared)
    if pod.terms_hash:
        chain.record(RoundAppended(round=round.number, prize=round.prize), pod.creator.actor)
    return round


def is_stored(round: Round, declared: RoundBrief) -> bool:
    stored = (round.title, round.prize, round.brief.text, round.brief.criteria)
    criteria = [criterion.text for criterion in declared.criteria]
    return stored == (declared.title, declared.prize, declared.text, criteria)


def write_brief(round: Round, brief: Brief, declared: RoundBrief) -> None:
    round.title = declared.title
    if not prize_is_frozen(round):
        round.prize = declared.prize
    round.save()
    brief.text, brief.criteria = declared.text, [c.text for c in declared.criteria]
    brief.save()


def _follow_terms(pod: Pod, file: PodFile) -> list[str]:
    pod.title, pod.pitch, pod.opens_at = file.title, file.pitch, file.opens_at
    pod.runner = file.runner or pod.runner
    terms = (list(file.payout), file.pick.value, file.windows)
    named = [None if names is None else list(names) for names in (file.entrants, file.judges)]
    if not pod.terms_hash:
        pod.payout, pod.pick_rule, pod.windows = terms
        pod.entrants, pod.judges = named
        pod.site_reruns = file.site_reruns
    elif terms != (pod.payout, pod.pick_rule, pod.windows):
        return ["The payout, pick rule and windows froze at the first opening (rule 2.1)."]
    elif named != [pod.entrants, pod.judges]:
        return ["Who may enter and judge froze at the first opening (rule 2.1)."]
    elif file.site_reruns != pod.site_reruns:
        return ["Who re-runs the entries froze at the first opening (rule 2.1)."]
    return []


def _follow_brief(chain: LockedChain, round: Round, declared: RoundBrief) -> list[str]:
    brief = round.brief
    if is_stored(round, declared):
        return []
    if round.phase != Phase.PLANNED:
        return [f"Round {round.number} keeps the brief that was published (rule 2.3)."]
    if brief.edited_on_site:
        return [f"Round {round.number} keeps the brief that was edited on the site (rule 2.3)."]
    old_prize = round.prize
    write_brief(round, brief, declared)
    if round.prize != old_prize and round.pod.terms_hash:
        chain.record(BriefEdited(round=round.number, prize=round.prize), round.pod.creator.actor)
    if round.prize != declared.prize:
        return [f"Round {round.number} keeps its frozen prize of {round.prize:,} (rule 2.1)."]
    return []


def _drop_undeclared(pod: Pod, undeclared: list[Round]) -> list[str]:
    """Delete rounds that the file no longer lists, last first, and return notes on the rest."""
    while undeclared and not pod.terms_hash:
        last = undeclared[-1]
        if last.phase != Phase.PLANNED or last.brief.edited_on_site:
            break
        undeclared.pop().delete()
    return [
        f"Round {round.number} is not in the file, and stays. It can be cancelled (rule 2.11)."
        for round in undeclared
        if round.phase in (Phase.PLANNED, Phase.BRIEFED) and not round.brief.edited_on_site
    ]
