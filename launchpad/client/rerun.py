"""One re-run of one entry, as a judge or the house reports it (rule 4.6)."""

from launchpad import limits
from launchpad.errors import MachineFault
from launchpad.gate.programs import programs_here
from launchpad.gate.run import run_gate
from launchpad.gate.runners import open_runner
from launchpad.git.repo import Repo
from launchpad.protocol.requests import RerunForm
from launchpad.sealing.opening import RoundTerms
from launchpad.text import printable


def rerun_form(repo: Repo, terms: RoundTerms, commit: str, *, with_programs: bool) -> RerunForm:
    try:
        run = run_gate(
            repo,
            project=terms.pod,
            round=terms.round,
            base=terms.base,
            commit=commit,
            runner=open_runner(terms.runner),
        )
    except MachineFault as fault:
        reason = printable(f"{fault.message} {fault.remedy}")
        return RerunForm(no_run=reason[: limits.FEEDBACK_CHARACTERS])
    programs = {}
    if with_programs:
        programs = programs_here(repo, round=terms.round, base=terms.base, commit=commit)
    return RerunForm(
        transcript=run.transcript, programs=programs, logs=run.logs, artifacts=run.artifacts
    )
