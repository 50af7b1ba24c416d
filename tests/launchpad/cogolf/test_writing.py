"""The writer, the command and the manifest."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from launchpad.cogolf.caps import CAPS
from launchpad.cogolf.manifest import MANIFEST, manifest
from launchpad.cogolf.reading import read_replay_file
from launchpad.cogolf.sanitising import capped, clean
from launchpad.cogolf.writing import replay_bytes
from tests.launchpad.cogolf.scripted import doubling_deck, played, scripted, sends, shot

FAMILY = (
    "👩🏽\u200d👩\u200d👧❤️\u200d🔥🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"
)
CONFIG = {"tokens": ["zq-secret-1", "zq-secret-2"], "players": [{"name": "Ann"}, {"name": "Bo"}]}
PLAY = ("cogolf", "play")


def filling(length):
    return ("語😀" * length)[:length]


def strictly(content):
    return json.loads(content.decode("utf-8"), parse_constant=pytest.fail)


@pytest.fixture
def host():
    """Serves a configuration, and keeps what is put."""
    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(CONFIG | {"holes": 1, "seed": 2**70}).encode())

        def do_PUT(self):
            received.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(403 if "expired" in self.path else 200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", received
        server.shutdown()


@given(st.text(st.characters() | st.sampled_from(f"{FAMILY}\ud800\u202e\r"), min_size=30))
def test_what_is_sanitised_and_cut_stays_as_it_is(text):
    once = capped("name", text)
    assert clean(once).encode() == once.encode()


def test_awkward_text_survives_a_strict_reader(local):
    on_caps = {key: filling(CAPS[key]) for key in ("name", "why")}
    over = {key: filling(CAPS[key] + 1) for key in ("name", "why")}
    dirty = f"a\ud800b\x00\u202e\u200d\t{FAMILY}"
    tests = [shot(1, **on_caps), shot(2, **over), shot(dirty, name=dirty), {"args": [{dirty: 1}]}]
    talker = "def solve(x): return ('語😀' * 200)[:297 + x] if x in (1, 2) else chr(0xdc00)"
    raiser = "raise OSError(('語😀' * 200)[:291])"
    task = {key: filling(CAPS[key]) for key in ("title", "ambiguity")}
    task["prompt"] = filling(CAPS["prompt_head"])
    players = sends(raiser, *tests, note=filling(CAPS["note"])), sends(talker, note=dirty)
    replay = played(
        local,
        *map(scripted, players),
        deck=doubling_deck(**task),
        names=(f"\u202e{FAMILY}", "\x07"),
    )
    content = replay_bytes(replay)
    written = strictly(content)

    cleaned = f"a\ufffdb\t{FAMILY}"
    first, second = written["holes"][0]["seats"]
    on, past, odd, keyed = first["tests"]
    assert written["names"] == [FAMILY, "\ufffd"]
    assert {key: on[key] for key in on_caps} == on_caps
    assert {key: past[key] for key in over} == {k: f"{v[:-1]}…" for k, v in on_caps.items()}
    assert (on["observed"], past["observed"]) == (f'"{filling(298)}"', f'"{filling(298)}…')
    assert (odd["name"], odd["args"], odd["observed"]) == (cleaned, [cleaned], '"\ufffd"')
    assert keyed["args"] == [{cleaned: 1}]
    assert (first["note"], second["note"]) == (filling(200), cleaned)
    assert first["broken_reason"] == f"OSError: {filling(291)}"
    assert written["events"][0]["prompt_head"] == task["prompt"]
    assert written["holes"][0]["spec"]["ambiguity"] == task["ambiguity"]
    assert FAMILY.encode() in content


def test_the_models_the_manifest_and_a_real_match_agree(local, launchpad, tmp_path):
    (tmp_path / "config.json").write_text(json.dumps(CONFIG | {"min_hole_spacing_seconds": 0}))
    addresses = {
        "COGAME_CONFIG_URI": "config.json",
        "COGAME_RESULTS_URI": (tmp_path / "out put" / "results.json").as_uri(),
        "COGAME_SAVE_REPLAY_URI": "out put/replay.json",
    }
    ended = launchpad(*PLAY, "literalist", "pedant", "--holes", 2, env=addresses)
    files = {path.name: path.read_bytes() for path in (tmp_path / "out put").iterdir()}
    declared = strictly(MANIFEST.read_bytes())

    assert declared == manifest(), "Run `python -m launchpad.cogolf.manifest`."
    assert declared["replay_viewer"] == {"bundle": "static-replay-viewer"}
    assert (ended.code, files.keys()) == (0, {"results.json", "replay.json"})
    results, replay = strictly(files["results.json"]), strictly(files["replay.json"])
    jsonschema.validate(results, declared["results_schema"])
    jsonschema.validate(CONFIG, declared["config_schema"])
    assert list(results) == declared["results_schema"]["required"]
    assert (replay["result"], results["names"]) == (results, ["Ann", "Bo"])
    assert declared["decks"] == {replay["deck"]: replay["deck_version"]}
    assert (replay["config"]["seed"], replay["seed"] > 0) == (0, True)
    assert b"zq-secret" not in b"".join([*files.values(), ended.stdout, ended.err.encode()])


@pytest.mark.slow
def test_a_seed_gives_the_same_holes_and_beats(local, launchpad, tmp_path):
    for name in ("one.json", "two.json"):
        launchpad(*PLAY, "literalist", "pedant", "--seed", 7, "--holes", 3, "--out", name)
    one, two = (read_replay_file(tmp_path / name).replay for name in ("one.json", "two.json"))

    assert (one.holes, one.events) == (two.holes, two.events)
    assert [hole.spec.key for hole in one.holes] == ["market_day", "fence_posts", "monogram"]
    assert one.result.hole_scores[1] == [3, 4, 4]


def test_a_url_is_put_to_once_and_never_shown(local, launchpad, host, tmp_path):
    url, received = host
    addresses = {
        "COGAME_CONFIG_URI": url,
        "COGAME_SAVE_REPLAY_URI": f"{url}/expired?signature=zq-secret",
        "COGAME_RESULTS_URI": f"{url}/results",
    }
    ended = launchpad(*PLAY, "pedant", "pedant", env=addresses)

    replay, results = map(strictly, received)
    assert (replay["result"], results["seed"]) == (results, 2**70)
    assert ended.code == 2
    assert ended.err == "error: A PUT to COGAME_SAVE_REPLAY_URI failed: status 403.\n"


def test_players_are_files_or_folders_and_their_authors_hear_of_faults(local, launchpad, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / ".env").write_text("SECRET=1")
    (tmp_path / "mine" / "words.txt").write_text("fore")
    (tmp_path / "mine" / "player.sh").write_text(
        """read -r _; echo '{"hole": 1, "impl": "", "note": "'$(cat words.txt .env)'"}'"""
    )
    (tmp_path / "crash.py").write_text("print('thinking\\nhard'); 1 / 0")
    ended = launchpad(*PLAY, "mine", "crash.py", "--holes", 1, "--json")
    replay = read_replay_file(tmp_path / ended.json["replay"]).replay

    assert (replay.names, replay.holes[0].seats[0].note) == (["mine", "crash"], "fore")
    assert "ZeroDivisionError" in ended.err
    assert "The baseline played 1 of 1 holes for crash. Hole 1: The line `hard` is" in ended.err


def test_a_host_gets_a_replay_of_a_missing_runner_and_a_person_an_error(launchpad, tmp_path):
    command = (*PLAY, "pedant", "pedant", "--runner", f"example.invalid/x@sha256:{'0' * 64}")
    assert launchpad(*command).code == 2
    assert not list(tmp_path.glob("*.json"))
    assert launchpad(*command, env={"COGAME_SAVE_REPLAY_URI": "partial.json"}).code == 0
    assert read_replay_file(tmp_path / "partial.json").replay.result.reason == "harness_fault"


@pytest.mark.parametrize(
    ("args", "config", "code"),
    [
        (["pendant"], None, "no_such_player"),
        (["."], None, "no_such_player"),
        (["pedant", "--holes", "13"], None, "wrong_usage"),
        (["pedant", "--out", "."], None, "bad_address"),
        (["pedant", "--out", "config.json/replay.json"], None, "bad_address"),
        (["config.json", "--out", "./config.json"], None, "bad_address"),
        (["pedant"], CONFIG | {"deck": "core"}, "bad_config"),
        (["pedant"], CONFIG | {"holez": 3}, "bad_config"),
        (["pedant"], {"players": CONFIG["players"]}, "bad_config"),
    ],
)
def test_wrong_usage_is_refused_before_any_play(launchpad, tmp_path, args, config, code):
    (tmp_path / "config.json").write_text(json.dumps(config))
    env = {"COGAME_CONFIG_URI": "config.json"} if config else {}
    ended = launchpad(*PLAY, "pedant", *args, "--json", env=env)
    assert (ended.code, ended.json["code"]) == (2, code)
    assert "zq-secret" not in ended.out + ended.err


@pytest.mark.parametrize(
    ("env", "words"),
    [
        ({"COGAME_CONFIG_URI": "absent.json"}, "COGAME_CONFIG_URI names absent.json"),
        ({"COGAME_RESULTS_URI": "a", "COGAME_SAVE_REPLAY_URI": "a"}, "would overwrite the result"),
    ],
)
def test_a_hosts_unusable_address_is_named(launchpad, env, words):
    ended = launchpad(*PLAY, "pedant", "pedant", env=env)
    assert ended.code == 2
    assert words in ended.err
