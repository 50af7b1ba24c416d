"""Checks the brief and the judge setup against their published hashes."""

from launchpad.canonical import hash_json
from launchpad.errors import Invalid
from launchpad.protocol.rounds import BriefView, RoundView
from launchpad.rulebook.versions import HashedBrief


def verified_brief(round: RoundView) -> BriefView:
    brief = round.brief
    assert brief
    setup = {
        "ranking": brief.ranking.value,
        "criteria": [{"text": each.text, "weight": each.weight} for each in brief.criteria],
        "engine_instructions": brief.engine_instructions,
    }
    whole: HashedBrief = {
        "pod": round.pod,
        "round": round.number,
        "title": round.title,
        "prize": round.prize,
        "text": brief.text,
        "criteria": [each.text for each in brief.criteria],
        "season": brief.season,
        "reveal_mode": brief.reveal_mode.value,
        "runner": brief.runner,
        "rules_hash": brief.rules_hash,
        "judge_setup_hash": brief.judge_setup_hash,
    }
    _require_hash("judge setup", hash_json(setup), brief.judge_setup_hash)
    _require_hash("brief", hash_json(whole), brief.hash)
    return brief


def _require_hash(what: str, found: str, published: str) -> None:
    if found != published:
        raise Invalid(
            "brief_mismatch",
            f"The {what} that the site shows has the hash {found}, not the published {published}.",
            remedy="Unless the admin log says that it was withheld, report this. "
            "`launchpad judge decline` gives up your seat.",
            rule="4.27",
        )
