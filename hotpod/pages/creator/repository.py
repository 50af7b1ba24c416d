"""Where a new pod's repository comes from: GitHub, or a git bundle that waits here for the launch.

The launch form knows a repository only by the `source` that one of these forms gives.
"""

from typing import Any

from django import forms
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from accounts.models import Account
from accounts.standing import require_not_suspended
from launchpad import limits
from launchpad.canonical import sha256
from launchpad.errors import Refusal
from launchpad.git.bundles import read_bundle
from launchpad.git.secret_scan import refuse_secrets, secrets_in_history
from launchpad.git.whole_tree import require_whole_tree
from launchpad.podfile import PodFile
from rounds import checkouts
from rounds.branches import read_pod_file_at
from rounds.models import Pod
from rounds.pods import fetch_from_github, launch_pod

ON_GITHUB = "github:"


class GitHubForm(forms.Form):
    repository = forms.CharField(
        label="The repository",
        max_length=500,
        widget=forms.TextInput({"placeholder": "OWNER/NAME, or its address"}),
    )

    def read(self, account: Account) -> tuple[str, PodFile | None]:
        """Return the source, and the repository's pod file if it has one."""
        repository, bundle = fetch_from_github(account, self.cleaned_data["repository"])
        return ON_GITHUB + repository.full_name, _pod_file_in(bundle)


class UploadForm(forms.Form):
    bundle = forms.FileField(label="The bundle")
    allowed = forms.CharField(
        label="False alarms",
        help_text="If the upload is refused for something that only looks like a secret, "
        "name its file or folder here, one on each line.",
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["bundle"].help_text = f"At most {limits.REPOSITORY_BYTES // limits.MIB} MiB."

    def read(self, account: Account) -> tuple[str, PodFile | None]:
        require_not_suspended(account)
        upload = self.cleaned_data["bundle"]
        limits.check_size("The repository", upload.size, limits.REPOSITORY_BYTES)
        bundle = upload.read()
        allowed = [line.strip() for line in self.cleaned_data["allowed"].splitlines()]
        pod_file = _pod_file_in(bundle, secrets_allowed_in=allowed)
        default_storage.save(_path(account), ContentFile(bundle))
        return sha256(bundle), pod_file


def _pod_file_in(bundle: bytes, secrets_allowed_in: list[str] | None = None) -> PodFile | None:
    """Return the pod file. With `secrets_allowed_in`, first scan the history for secrets."""
    with checkouts.checkout() as repo:
        head = read_bundle(repo, bundle)
        require_whole_tree(repo, head)  # Before the form is filled in for nothing.
        if secrets_allowed_in is not None:
            step = 'name its file or folder under "False alarms", and choose the bundle again'
            refuse_secrets(secrets_in_history(repo, head), secrets_allowed_in, step)
        return read_pod_file_at(repo, head, required=False)[0]


def launch_from(
    account: Account, source: str, slug: str, described: PodFile
) -> tuple[Pod, list[str]]:
    """Return the pod and its notes. GitHub is asked again, as a form could name any source."""
    if source.startswith(ON_GITHUB):
        github, bundle = fetch_from_github(account, source.removeprefix(ON_GITHUB))
        return launch_pod(account, bundle, slug=slug, described=described, github=github)
    launched = launch_pod(account, _upload_of(account, source), slug=slug, described=described)
    default_storage.delete(_path(account))
    return launched


def _upload_of(account: Account, source: str) -> bytes:
    if default_storage.exists(_path(account)):
        with default_storage.open(_path(account)) as file:
            bundle: bytes = file.read()
        if sha256(bundle) == source:
            return bundle
    raise Refusal(
        "upload_gone",
        "This form's repository was launched already, or a later upload took its place.",
        remedy="Upload the same bundle in another tab, and then send this form again.",
    )


def _path(account: Account) -> str:
    """Return the account's one path for an upload, so that unfinished launches cannot pile up."""
    return f"uploads/{account.public_id}.bundle"
