"""Runs an installer, in the only sandbox that has a network. No package's code runs in it."""

from pathlib import Path

from launchpad import limits
from launchpad.canonical import sha256
from launchpad.gate.archives import archive_of
from launchpad.gate.dependencies import cache
from launchpad.gate.dependencies.network import LOG_SHOWN, RegistryFault, network_settings
from launchpad.gate.dependencies.recipe import DOWNLOAD_FAILED, Recipe, refused
from launchpad.gate.jobs import Ending, Job, run_job
from launchpad.gate.logs import REASONS
from launchpad.gate.sandbox import Runner
from launchpad.gate.supervisor import AS_ENTRY, Delivery
from launchpad.gate.turns import TURNS


def install(runner: Runner, recipe: Recipe) -> Path:
    """Install the recipe, or find it in the cache. Return an archive of its folder."""
    runner.require(recipe.program)
    files = archive_of(recipe.files)
    key = sha256(f"{runner.toolchain()}\0{recipe.script}\0".encode() + files)
    with cache.lock(key):
        if found := cache.find(key):
            return found
        with TURNS.together(), run_job(runner, _job(recipe, files)) as ending:
            _require_success(recipe, ending)
            return cache.keep(key, ending.kept)


def _job(recipe: Recipe, files: bytes) -> Job:
    environment, certificates = network_settings()
    archives = [archive_of(recipe.tools()), files]
    return Job(
        [AS_ENTRY, "/bin/sh", "-c", recipe.script],
        environment,
        [*certificates, *(Delivery(archive, "/work", as_entry=True) for archive in archives)],
        seconds=limits.DOWNLOAD_SECONDS,
        network=True,
        keep_from="/work",
        keep=recipe.folder,
        keep_bytes=limits.DEPENDENCY_BYTES,
    )


def _require_success(recipe: Recipe, ending: Ending) -> None:
    if ending.exit_code == 0:
        return
    log = ending.log.strip()[-LOG_SHOWN:]
    download_failed = ending.exit_code == DOWNLOAD_FAILED and not ending.reason
    if ending.reason == "time_limit" or (download_failed and recipe.blames_registry(ending.log)):
        raise RegistryFault(log)
    if ending.reason:
        limit = f"An install may take {limits.DEPENDENCY_BYTES // limits.MIB} MiB."
        raise refused(f"Installing {recipe.folder} failed: {REASONS[ending.reason]}.", limit)
    raise refused(f"Installing {recipe.folder} failed:\n{log}")
