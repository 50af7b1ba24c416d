"""`launchpad timelock`: standard input to standard output."""

import re
import sys
from base64 import b64encode
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

from typer import Option

from launchpad.cli.output import show, tell, wants_json
from launchpad.errors import Invalid, WrongUsage
from launchpad.sealing import timelock
from launchpad.sealing.chain import QUICKNET, QUICKNET_T, Beacon, DrandChain, read_chain
from launchpad.sealing.ibe import SIGNATURE_BYTES

NAMED_CHAINS = {chain.beacon_id: chain for chain in (QUICKNET, QUICKNET_T)}

ChainOption = Annotated[
    str,
    Option("--chain", metavar="CHAIN", help="quicknet, quicknet-t, or a file of a chain's /info."),
]


def encrypt(
    round: Annotated[int, Option(min=1, metavar="N", help="The drand round that opens the file.")],
    chain_name: ChainOption = "quicknet",
    armor: Annotated[
        bool, Option("--armor/--binary", help="Write text, or a binary file a quarter smaller.")
    ] = True,
) -> None:
    """It needs no network. With --json, the file is in `ciphertext`, as base64."""
    chain = _chain(chain_name)
    due = chain.time_of(round)
    if due <= datetime.now(UTC):
        tell(
            f"warning: round {round} is in the past ({due:%Y-%m-%d %H:%M:%S} UTC), "
            "so anyone can open this file now."
        )
    ciphertext = timelock.encrypt(sys.stdin.buffer.read(), chain, round, armor=armor)
    _write("ciphertext", ciphertext, chain, round)


def decrypt(
    signature: Annotated[
        str | None, Option(metavar="HEX", help="The round's signature. No relay is then asked.")
    ] = None,
    chain_name: ChainOption = "quicknet",
    relays: Annotated[
        list[str] | None,
        Option("--relay", metavar="URL", help="Ask this relay, not the public ones. Repeatable."),
    ] = None,
) -> None:
    """It writes nothing unless the whole file is intact.

    With --json, the content is in `plaintext`, as base64.
    """
    chain = _chain(chain_name)
    ciphertext = sys.stdin.buffer.read()
    label = timelock.read_label(ciphertext)
    its_chain = (name for name, known in NAMED_CHAINS.items() if known.hash == label.chain_hash)
    label.check_chain(chain, remedy=f"Name its chain with --chain {next(its_chain, 'FILE')}.")
    if signature is None:
        beacon = _fetch(chain, label.round, relays)
    else:
        beacon = chain.verify(label.round, _signature_bytes(signature.strip()))
    _write("plaintext", timelock.decrypt(ciphertext, beacon), chain, label.round)


def _chain(name: str) -> DrandChain:
    if name in NAMED_CHAINS:
        return NAMED_CHAINS[name]
    if not Path(name).exists():
        raise WrongUsage(
            "unknown_chain",
            f"--chain {name} is neither a known chain nor a file.",
            remedy=f"Use {', '.join(NAMED_CHAINS)}, or a file that holds a chain's /info.",
        )
    return read_chain(name)


def _signature_bytes(text: str) -> bytes:
    if not re.fullmatch(rf"[0-9a-fA-F]{{{2 * SIGNATURE_BYTES}}}", text):
        raise Invalid(
            "invalid_beacon",
            f"The signature must be {2 * SIGNATURE_BYTES} hex digits.",
            remedy="Give the `signature` of drand's answer, not its `randomness`.",
        )
    return bytes.fromhex(text)


def _fetch(chain: DrandChain, round: int, chosen: list[str] | None) -> Beacon:
    # Imported here, as the HTTP client would slow the start of every offline use.
    from launchpad.sealing.relays import QUICKNET_RELAYS, QUICKNET_T_RELAYS, fetch_beacon

    public = {QUICKNET.hash: QUICKNET_RELAYS, QUICKNET_T.hash: QUICKNET_T_RELAYS}
    relays = chosen or public.get(chain.hash)
    if not relays:
        raise WrongUsage(
            "no_relay",
            f"No relay is known for the drand chain {chain.beacon_id}.",
            remedy="Give --relay URL or --signature HEX.",
        )
    return fetch_beacon(chain, round, relays)


def _write(key: str, content: bytes, chain: DrandChain, round: int) -> None:
    if wants_json.get():
        lock = {"chain": chain.hash, "round": round, "due": chain.time_of(round).isoformat()}
        show({**lock, key: b64encode(content).decode()})
    else:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
