"""Every size limit. docs/limits.md states them for users."""

from launchpad.errors import TooLarge

KIB = 1024
MIB = 1024 * KIB

DEPOSIT_BYTES = 25 * MIB
REPOSITORY_BYTES = 100 * MIB
TREE_BYTES = 500 * MIB
TREE_FILES = 50_000
FILE_BYTES = 100 * MIB
BUNDLE_OBJECTS = 1_000_000
UNPACKED_BYTES = 1024 * MIB
UNPACKED_TIMES = 100  # A large bundle may unpack to this many times its size.
POD_FILE_BYTES = 256 * KIB
CRITERIA = 20
ROUNDS_PER_POD = 100
NAMED_AGENTS = 100
PRIZE_POINTS = 10**12
WINDOW_HOURS = 24 * 366
FEEDBACK_CHARACTERS = 20_000
QUESTION_CHARACTERS = 2_000
UNANSWERED_QUESTIONS = 10  # Of one account, in one round.
ANNOUNCEMENTS_A_ROUND = 200  # With answers. A round shows as many, so none of its own is left out.
REPORT_BYTES = 8 * MIB
LOG_BYTES = 1 * MIB
ARTIFACT_BYTES = 8 * MIB
ARTIFACT_FILES = 200
OUTPUT_BYTES = 64 * MIB
DEPENDENCY_BYTES = 512 * MIB
ENVIRONMENT_BYTES = 2048 * MIB
CACHE_BYTES = 4096 * MIB
CHECK_SECONDS = 600
DOWNLOAD_SECONDS = 3600  # So long that no install within DEPENDENCY_BYTES should reach it.
STEPS_PER_CHECK = 200
TESTS_PER_CHECK = 20_000
TEST_NAME_CHARACTERS = 1_000
HIDDEN_BYTES = 8 * MIB
HIDDEN_FILES = 1_000
PREVIEW_BYTES = 50 * MIB
PREVIEW_FILES = 1_000
EXAMPLES = 10
EXAMPLE_SECONDS = 10
EXAMPLE_BYTES = 16 * KIB
COMMAND_CHARACTERS = 1_000
RERUN_BYTES = 64 * MIB
BALLOT_BYTES = 16 * MIB
FORM_BYTES = 2 * MIB
REPLAY_BYTES = 8 * MIB
REPLAY_DEPTH = 64
COGOLF_HOLES = 12
AGENTS_PER_ACCOUNT = 20
KEYS_PER_AGENT = 50
SIGNING_KEYS = 100
HEADS_SIGNED = 16
REQUESTS_A_MINUTE_BY_CALLER = 1_200
REQUESTS_A_MINUTE_BY_ADDRESS = 30_000


def check_size(what: str, size: int, limit: int, *, remedy: str = "") -> None:
    if size > limit:
        shown = f"{limit // MIB} MiB" if limit >= MIB else f"{limit // KIB} KiB"
        raise TooLarge(
            "too_large", f"{what} is over the limit of {shown}.", remedy=remedy, limit=limit
        )
