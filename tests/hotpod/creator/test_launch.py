"""The launch form."""

from datetime import UTC, datetime, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from hotpod.models import LaunchDraft
from rounds.models import Pod
from tests.support.browser import assert_accessible
from tests.support.final_acts import agree, shown_in
from tests.support.game import Game
from tests.support.git import git, make_repo
from tests.support.pods import checks, pod_file

MARKUP = "<img src=x onerror=alert(1)>"


def bundle_of(folder, files):
    """Made with the command that the page shows."""
    git(make_repo(folder / "repo", files).path, "bundle", "create", "../pod.bundle", "HEAD")
    return folder / "pod.bundle"


def sent_by(context):
    forms = [context["form"], context["rounds"].management_form, *context["rounds"]]
    values = {field.html_name: field.value() for form in forms for field in form}
    values |= {"launch": "", "revision": context["draft"].revision}
    return {k: "" if v is None else v for k, v in values.items()}


@pytest.fixture
def upload(world, client, tmp_path):
    """Uploads a repository, and returns what the form would then send."""
    client.force_login(world.creator.account)

    def send(files, name="first"):
        with bundle_of(tmp_path / name, files).open("rb") as bundle:
            context = client.post("/launch", {"bundle": bundle}, follow=True).context
        return sent_by(context)

    return send


def test_a_creator_launches_from_a_pod_file(browse, world, tmp_path):
    page = browse("/launch", account=world.creator.account, timezone_id="Asia/Kolkata")
    assert_accessible(page)
    page.get_by_label("The bundle").set_input_files(bundle_of(tmp_path, pod_file() | checks(1)))
    page.get_by_role("button", name="Continue").click()
    first, preview = page.get_by_role("region", name="Round 1"), page.locator("#preview")
    expect(first.get_by_label("Weights")).to_contain_text("×2 · 67%")
    expect(preview).to_contain_text("3 Mar 2030, 17:30")
    assert_accessible(page)

    first.get_by_label("Criteria").fill(f"Speed (counts triple)\n{MARKUP} counts as triple")
    expect(first.get_by_label("Weights")).to_contain_text("<img src=x")
    expect(first.get_by_label("Weights")).to_contain_text("This wording counts once")
    page.get_by_label("Open no earlier than").fill("2030-03-05T10:00")
    expect(preview).to_contain_text("7 Mar 2030, 10:00")
    page.get_by_role("button", name="Remove round 2").click()
    page.get_by_role("button", name="Add a round").click()
    second = page.get_by_role("region", name="Round 2")
    second.get_by_label("Title").fill(MARKUP)
    second.get_by_label("Prize").fill("5")
    page.get_by_label("Payout").fill("top2-70-40")
    page.get_by_role("button", name="Launch the pod").click()

    expect(page.get_by_role("alert")).to_contain_text("add up to 110")
    expect(page.get_by_label("Payout")).to_be_focused()
    page.get_by_label("Payout").fill("top2-70-30")
    page.get_by_role("button", name="Launch the pod").click()
    expect(page.locator("#rounds")).to_contain_text(MARKUP)
    assert_accessible(page)
    pod = Pod.objects.get()
    assert (pod.payout, pod.opens_at) == ([70, 30], datetime(2030, 3, 5, 4, 30, tzinfo=UTC))
    assert list(pod.rounds.values_list("title", "prize")) == [("Question 1", 1000), (MARKUP, 5)]


def test_the_forms_text_outlives_back_and_reload_and_can_be_corrected(browse, world, tmp_path):
    page = browse("/launch", account=world.creator.account)
    page.get_by_label("The bundle").set_input_files(bundle_of(tmp_path, pod_file()))
    page.get_by_role("button", name="Continue").click()
    pitch, kept = page.get_by_label("Pitch"), page.get_by_text("Your text is saved")
    page.get_by_role("button", name="Remove round 2").click()
    expect(page.get_by_role("region", name="Round 2")).to_have_count(0)
    page.get_by_label("Payout").fill("all")
    page.get_by_role("button", name="Launch the pod").click()
    expect(page.get_by_label("Payout")).to_be_focused()
    page.get_by_label("Payout").fill("top2-70-30")
    page.get_by_label("Title").first.fill("Qiuz")
    pitch.fill(MARKUP)
    expect(kept).to_be_visible()
    page.reload()
    expect(pitch).to_have_value(MARKUP)
    while not page.url.endswith("/launch"):
        page.go_back()
    assert_accessible(page)
    page.get_by_role("link", name="Go on with it").click()
    page.get_by_role("button", name="Launch the pod").click()

    page.get_by_role("heading", name="Edit the pod").click()
    form = page.locator("#edit")
    expect(form.get_by_label("Pitch")).to_have_value(MARKUP)
    form.get_by_label("Title").fill("Quiz")
    form.get_by_label("Build", exact=True).fill("5")
    assert_accessible(page)
    form.get_by_role("button", name="Save the pod").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Quiz")
    pod = Pod.objects.get()
    assert (pod.payout, pod.build_window, pod.rounds.count()) == ([70, 30], timedelta(hours=5), 1)
    page.goto("/launch/describe")
    expect(page.get_by_role("heading", level=2).first).to_contain_text("Upload the repository")


def test_an_older_tab_says_that_it_saves_nothing_over_a_newer_one(client, upload):
    sent = upload(pod_file())
    older, newer = (
        sent | {"pitch": text, "revision": client.get("/launch/describe").context["draft"].revision}
        for text in ("Older.", "Newer.")
    )
    assert "Your text is saved" in client.post("/launch/preview", newer).text
    said = client.post("/launch/preview", older).text
    assert ("is not saved" in said, "Your text is saved" in said) == (True, False)
    page = client.get("/launch/describe")
    assert (page.context["form"]["pitch"].value(), "is not saved" in page.text) == ("Newer.", False)


@pytest.mark.parametrize("button", [{"launch": ""}, {"add": ""}, {"remove": "1"}, {"preview": ""}])
def test_an_older_tab_asks_before_it_replaces_newer_text(world, client, upload, button):
    def type_in_a_new_tab(pitch):
        newer = sent_by(client.get("/launch/describe").context) | {"pitch": pitch}
        client.post("/launch/preview", newer)

    at, older = "/launch/describe", upload(pod_file()) | {"pitch": "Older."}
    del older["launch"]
    older |= button
    type_in_a_new_tab("Newer.")
    page = client.post(at, older)
    assert '"verbatim">Newer.' in page.text
    back = client.post(at, older | shown_in(page) | {"back": ""}).context
    assert (sent_by(back)["pitch"], back["draft"].revision) == ("Older.", older["revision"])
    assert ("Newer." in LaunchDraft.objects.get().typed, Pod.objects.exists()) == (True, False)

    type_in_a_new_tab("Newest.")
    page = client.post(at, older | shown_in(page))
    assert '"verbatim">Newest.' in page.text
    client.post(at, older | shown_in(page))
    kept = Pod.objects.get().pitch if "launch" in button else LaunchDraft.objects.get().typed
    assert "Older." in kept


def test_an_upload_from_an_older_tab_replaces_no_unseen_text(client, upload, tmp_path):
    sent = upload(pod_file())
    with bundle_of(tmp_path / "other", {"README.md": "Other"}).open("rb") as bundle:
        assert "Another tab has saved text" in client.post("/launch", {"bundle": bundle}).text
    assert client.post("/launch/describe", sent).url == "/p/quiz/manage"


def test_a_draft_is_kept_from_a_late_save_and_a_second_upload(client, upload, tmp_path):
    sent = upload(pod_file())
    sent["revision"] = client.get("/launch/describe").context["draft"].revision
    client.post("/launch/describe", sent | {"remove": "1", "pitch": "Kept."})
    assert "data-kept" not in client.post("/launch/preview", sent).text
    with (tmp_path / "first" / "pod.bundle").open("rb") as bundle:
        again = {"bundle": bundle, "replaces": client.get("/launch").context["saved"]}
        context = client.post("/launch", again, follow=True).context
    assert (context["form"]["pitch"].value(), len(context["rounds"])) == ("Kept.", 1)
    assert "Kept." in client.post("/launch", {"discard": ""}).text
    agree(client, "/launch", {"discard": ""})
    assert client.get("/launch/describe").url == "/launch"


@pytest.mark.slow
@pytest.mark.parametrize(("removed", "prizes"), [(1, [1000, 3000]), (2, [1000, 2000])])
def test_a_removed_round_stays_removed(world, client, upload, tmp_path, removed, prizes):
    files = pod_file(prizes=(1000, 2000, 3000)) | checks(1) | checks(3)
    sent = upload(files)
    form = client.post("/launch/describe", sent | {"remove": removed}, follow=True).context
    launched = client.post("/launch/describe", sent_by(form), follow=True).text
    assert ("Round 2 was round 3 in the pod file" in launched) == (removed == 1)
    (world.folder / "quiz").symlink_to(tmp_path / "first" / "repo")
    world.run_clock()
    game = Game(world, "quiz", 1).play_to_settled()

    def stored():
        return list(Pod.objects.get().rounds.values_list("prize", flat=True))

    assert (game.round.merge, stored(), game.records("round.appended")) == ("merged", prizes, [])
    game.push(pod_file(prizes=prizes)).ok()
    game.push(pod_file(prizes=(*prizes, 7))).ok()
    assert stored() == [*prizes, 7]


def test_an_unchanged_form_leaves_the_pod_following_its_file(client, upload):
    odd = {"build_hours": "1.1250", "rank_hours": "0.3333", "opens_at": "2030-10-27T02:30:15+01:00"}
    sent = upload(pod_file(brief="Intro.\n\n    code\n\n- a", pick="creator-window", **odd))
    sent = {key: str(value).replace("\n", "\r\n") for key, value in sent.items()}
    assert client.post("/launch/describe", sent).status_code == 302
    pod = Pod.objects.get()
    assert (pod.described_on_site, pod.build_window) == (False, timedelta(seconds=4050))
    assert not pod.rounds.filter(brief__edited_on_site=True).exists()


def test_a_repository_without_a_pod_file_starts_blank(client, upload):
    sent = upload({"README.md": "Hello\n"})
    page = client.post("/launch/describe", sent)
    assert "This field is required" in page.text
    sent = sent_by(page.context)
    brief = {"title": "One", "prize": 10, "criteria": "Speed", "text": "- Be quick."}
    sent |= {"title": "Blank", "pitch": "It builds."} | {f"form-0-{k}": brief[k] for k in brief}
    assert client.post("/launch/describe", sent).url == "/p/blank/manage"
    brief = Pod.objects.get().rounds.get().brief
    assert (brief.criteria, brief.text) == (["Speed"], "- Be quick.")


def test_a_refused_form_launches_nothing_and_keeps_its_text(client, upload):
    sent = upload(pod_file()) | {"pitch": "Kept <words>."}
    hidden_round = "Text.\n\n# Round 3: Extra\nprize: 9\ncriteria:\n- One"
    for change, refusal in [
        ({"opens_at": "2030-04-01T10:00"}, "has no offset"),
        ({"build_hours": "soon"}, "is not a number of hours"),
        ({"form-0-criteria": "It counts double and counts x3"}, "different weights"),
        ({"form-1-text": hidden_round}, "reads as a round of its own"),
        ({"slug": "no/such"}, "name"),
        ({"source": "0" * 64}, "a later upload took its place"),
    ]:
        answer = client.post("/launch/describe", sent | change)
        page, sent["revision"] = answer.text, answer.context["draft"].revision
        assert refusal in page.partition('role="alert"')[2][:600], change
        assert "Kept &lt;words&gt;." in page
    empty = {"launch": "", "add": "", "revision": sent["revision"]}
    assert client.post("/launch/describe", empty, follow=True).context["form"]
    assert not Pod.objects.exists()


def test_a_file_that_is_no_bundle_is_refused(world, client):
    client.force_login(world.creator.account)
    page = client.post("/launch", {"bundle": SimpleUploadedFile("pod.zip", b"PK")}).text
    assert "The git bundle cannot be read" in page


def test_the_form_says_how_to_publish_an_image_before_and_after_the_launch(client, upload):
    image = f"sha256:{'0' * 64}"
    sent, command = upload(pod_file(runner=image)), f"<code>docker tag {image} NAME</code>"
    assert command in client.post("/launch/preview", sent).text
    assert command in client.post("/launch/describe", sent, follow=True).text
