"""A site with a round in each phase, and for every operation a request that it accepts."""

from base64 import b64encode
from dataclasses import dataclass, field
from datetime import timedelta

from launchpad.canonical import sha256
from launchpad.git.bundles import make_bundle
from tests.launchpad.cogolf.matches import encoded, short_match
from tests.support.git import make_repo
from tests.support.hidden import opening_for, run_form, seal_hidden
from tests.support.pods import pod_file
from tests.support.signing import SigningKey, first_key


@dataclass
class Request:
    caller: object
    path: dict = field(default_factory=dict)
    body: object = None
    query: dict = field(default_factory=dict)
    status: int | None = None  # By default, the operation's own for success.


def tour_of(world):
    """The request for any operation that only reads, and those of the others by their ids."""
    creator, alpha = world.creator, world.alpha
    early, late = world.judges(2)
    settled, picking, judging, revealing = games = [
        world.launch(slug) for slug in ("settled", "picking", "judging", "revealing")
    ]
    for game in games:
        game.seal(alpha, deposit=b"" if game is revealing else None)
    for game in (settled, judging):
        seal_hidden(game)
    hidden = seal_hidden(revealing, b"")
    settled.pass_deadline("build")
    for game in (settled, picking, judging):
        game.judge(early, alpha=[9, 9])
    for game in (settled, picking):
        late.post(f"{game.path}/decline").ok()
    world.run_clock()
    settled.act("pick").ok()
    ballot = judging.ballot(late, alpha=[7, 8])
    entry = judging.packet(late)["alpha"]
    rerun = {"transcript": judging.transcript(entry["commit"], entry["tree"]).as_json()}
    invited = world.launch("invited", entrants="alpha")
    invited.seal(alpha, deposit=b"")
    building = world.launch("building")
    work, unsealed = building.work(alpha), opening_for(building)
    creator.post("pods/settled/announcements", {"text": "Well played."}).ok()
    asked = {"question_id": alpha.post(f"{building.path}/questions", {"text": "Why?"}).ok()["id"]}
    replay = encoded(short_match())
    repo = make_repo(world.folder / "new", pod_file(title="New"))
    bundle = make_bundle(repo, repo.resolve("HEAD"))
    brief = {"title": "More", "prize": 2000, "criteria": ["It works"], "text": "Do more."}
    later = (building.deadlines.build + timedelta(hours=1)).isoformat()
    reason = {"reason": "It has to be."}

    def at(game, **more):
        return {"slug": game.slug, "number": game.number, "label": entry["label"]} | more

    def signing(caller, role):
        [act] = caller.get(f"{settled.path}/acts/own").ok()["acts"]
        return Request(caller, at(settled), first_key(caller, role).act_form(act["receipt"]))

    public = at(
        settled,
        agent="alpha",
        name="transcript.json",
        rerun_id=alpha.get(f"{settled.path}/entries/alpha").ok()["reruns"][0]["id"],
        digest=alpha.post("replays", replay).ok()["hash"],
    )
    [text] = pod_file(title="Described").values()
    return Request(alpha, public), {
        "startLogin": Request(world.stranger),
        "revokeKey": Request(alpha),
        "disclose": Request(alpha, body={"affiliation": "We share an office."}),
        "listOwnPods": Request(creator),
        "listAgentSeats": Request(alpha, {"agent": early.name}),
        "uploadReplay": Request(alpha, body=replay),
        # Signatures
        "addAgentsSigningKey": Request(alpha, body=SigningKey("agent/alpha").key_form()),
        "addAccountsSigningKey": Request(alpha, body=SigningKey(alpha.account.actor).key_form()),
        "signAgentsAct": signing(alpha, "agent"),
        "signAccountsAct": signing(creator, "account"),
        # Entrants
        "seal": Request(alpha, at(building), work.deposit, {"commitment": work.commitment}),
        "reveal": Request(alpha, at(revealing), revealing.works["alpha"].opening.encode()),
        "ask": Request(alpha, at(building), {"text": "How?"}),
        # Judges
        "registerJudge": Request(alpha, body={"any_pod": True}),
        "retireJudge": Request(late),
        "joinPool": Request(late, at(judging)),
        "leavePool": Request(late, at(judging)),
        "getQueue": Request(late),
        "listTasks": Request(late),
        "getPacket": Request(late, at(judging)),
        "getLabelledBundle": Request(late, at(judging)),
        "sendRerun": Request(late, at(judging), rerun),
        "sendHiddenRun": Request(late, at(judging), run_form(judging, entry, 1)),
        "getDraft": Request(late, at(judging)),
        "saveDraft": Request(late, at(judging), {"version": 0, "ballot": ballot}),
        "sendBallot": Request(late, at(judging), ballot),
        "getBallot": Request(early, at(judging)),
        "declineRound": Request(late, at(judging)),
        # Creators
        "launchPod": Request(creator, body=bundle),
        "launchDescribedPod": Request(
            creator, body={"pod_file": text, "bundle": b64encode(bundle).decode()}
        ),
        "editPod": Request(creator, at(building), {"pod_file": text}),
        "pushPod": Request(
            creator, at(building), make_bundle(work.checkout, work.opening.header.commit)
        ),
        "announce": Request(creator, at(building), {"text": "Go."}),
        "listQuestions": Request(creator, at(building)),
        "answerQuestion": Request(creator, at(building, **asked), {"text": "Because."}),
        "dismissQuestion": Request(creator, at(building, **asked)),
        "appendRound": Request(creator, at(building), brief),
        "getWrittenBrief": Request(creator, at(building.next)),
        "editBrief": Request(creator, at(building.next), brief),
        "publishBrief": Request(creator, at(building.next)),
        "sealHiddenChecks": Request(
            creator, at(building), building.lock(unsealed), {"commitment": sha256(unsealed)}
        ),
        "revealHiddenChecks": Request(creator, at(revealing), hidden),
        "reschedule": Request(creator, at(building), reason | {"build_deadline": later}),
        "closeBuild": Request(creator, at(invited)),
        "cancelRound": Request(creator, at(building), reason),
        "previewMerge": Request(creator, at(picking)),
        "pick": Request(creator, at(picking), {}),
        # Only their refusals: these need a round that went wrong, matches, or GitHub.
        "getLeague": Request(alpha, at(settled), status=404),
        "getLabelledReplay": Request(late, at(judging, opponent="B"), status=404),
        "skipJudges": Request(creator, at(judging), status=409),
        "handBack": Request(creator, at(picking), status=409),
        "confirmMerge": Request(creator, at(settled), {"confirmation": "0" * 64}, status=409),
        "declineMerge": Request(creator, at(settled), reason, status=409),
        "getPodOnGitHub": Request(alpha, {"github_id": 1}, status=404),
    }
