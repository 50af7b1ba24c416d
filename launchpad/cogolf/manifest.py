"""What a host needs to know about the game. Run this module to write manifest.json again."""

import json
from pathlib import Path
from typing import Any

from launchpad.cogolf.deck import load_deck
from launchpad.cogolf.match.referee import GAME_VERSION, PROTOCOL
from launchpad.cogolf.match.settings import HostConfig
from launchpad.cogolf.players import BUILT_IN
from launchpad.cogolf.replay import FORMAT, VERSION
from launchpad.cogolf.result import result_schema

MANIFEST = Path(__file__).with_name("manifest.json")


def manifest() -> dict[str, Any]:
    deck = load_deck()
    return {
        "name": "cogolf",
        "game_version": GAME_VERSION,
        "protocol": PROTOCOL,
        "command": ["launchpad", "cogolf", "play"],
        "players": list(BUILT_IN),
        "decks": {deck.name: deck.version},
        "replay": {"format": FORMAT, "version": VERSION},
        "replay_viewer": {"bundle": "static-replay-viewer"},
        "config_schema": HostConfig.model_json_schema(),
        "results_schema": result_schema(),
    }


if __name__ == "__main__":
    MANIFEST.write_text(json.dumps(manifest(), indent=2) + "\n", encoding="utf-8")
