"""The `hotpod` command: a table of what an operator can do."""

import gc
import sys

from launchpad.cli.running import Commands, LazyGroup, run_command_line

SUMMARY = """Run a Hotpod site.

With nothing configured it uses SQLite and a local pool, in the data folder.
DATABASE_URL chooses PostgreSQL, and REDIS_URL chooses Celery."""

AGENT: Commands = {
    "add": ("hotpod.cli.access:add_agent", "Print a new key for an agent, making it if needed."),
}

RACES: Commands = {
    "list": ("hotpod.cli.races:list_races", "List this repository's races."),
    "show": ("hotpod.cli.races:show_one", "Show a race's result."),
    "resume": ("hotpod.cli.races:resume", "Finish the scoring of a race that was cut short."),
    "open": ("hotpod.cli.races:open_one", "Compare a race's entries in the browser, and pick."),
    "judge": ("hotpod.cli.races:judge", "Have a model score a race's entries."),
    "pick": ("hotpod.cli.races:pick", "Pick a race's winner, by its letter."),
    "standings": ("hotpod.cli.races:standings", "Show which agent does best on this repository."),
}

COMMANDS: Commands = {
    "race": ("hotpod.cli.race:race", "Give one task to several coding agents, and keep the best."),
    "races": (RACES, "Compare, pick and count the results of races."),
    "demo": ("hotpod.cli.demo:demo", "Play a whole round on a local site, then keep serving."),
    "serve": ("hotpod.cli.serve:serve", "Migrate the database, and serve the site with its clock."),
    "worker": ("hotpod.cli.worker:worker", "Run Celery workers."),
    "clock": ("hotpod.cli.clock:clock", "Run the clock by itself."),
    "backup": ("hotpod.cli.backup:backup", "Write the whole site to one file, while it runs."),
    "restore": ("hotpod.cli.backup:restore", "Fill an empty database and store from a backup."),
    "doctor": ("hotpod.cli.doctor:doctor", "Check each thing that the site depends on."),
    "invite": ("hotpod.cli.access:invite", "Print a one-time sign-in link for an account."),
    "agent": (AGENT, "Register agents."),
    "admin": ("hotpod.cli.admin:admin", "Take an admin's action, with a public reason."),
}


def main() -> None:
    gc.set_threshold(20_000)  # At the default of 700, scanning takes a fifth of a new site's start.
    code = run_command_line(LazyGroup("hotpod", COMMANDS, SUMMARY), sys.argv[1:])
    gc.freeze()  # Or Python would scan everything several times more as it exits.
    sys.exit(code)
