"""Who gets a preview's files, and at which address."""

import pytest
from django.test import Client

from accounts.models import Account
from hotpod.previews.adapting import MARK, PRELUDE, adapted
from hotpod.previews.models import Preview
from tests.hotpod.pages.test_withholding import act, restore
from tests.hotpod.previews.playing import (
    ROUND,
    address_on,
    fetch,
    page_at,
    reveal_and_build,
    signed_in,
)

PAGE = '<!doctype html><img src="/a b.png"><script src="/app.js"></script><a href="/me">'
SITE = {"index.html": PAGE, "app.js": "start()", "a b.png": "png", "keys/.a.env": "KEY=1"}
ENTRY = f"{ROUND}/e/alpha"


def test_each_kind_of_site_serves_the_files_and_nothing_else(world, game, settings):
    feed = '<link href="https://a.test"/>'
    reveal_and_build(world, game, alpha=SITE | {"feed.xml": feed}, beta={})
    assert 'id="play"' not in Client().get(f"{ROUND}/e/beta").text

    settings.SITE_URL = "http://127.0.0.1:8000"
    assert address_on(ENTRY).endswith(".localhost:8000/")
    settings.SITE_URL, settings.PREVIEW_DOMAIN = "https://hotpod.example.org", "example.net"
    url = address_on(ENTRY)
    assert url.endswith(".example.net/")
    assert page_at(url) == page_at(f"{url}some/route") == PAGE
    assert fetch(f"{url}a%20b.png")["Content-Type"] == "image/png"
    assert fetch(f"{url}%EF%BB%BFhttps://a.test/").status_code == 204
    read = fetch(f"{url}feed.xml", **{"Sec-Fetch-Dest": "empty", "Sec-Fetch-Mode": "cors"})
    assert read.text == feed
    assert MARK in fetch(f"{url}feed.xml", **{"If-None-Match": read["ETag"]}).text
    script = fetch(f"{url}app.js")
    assert fetch(f"{url}app.js", **{"If-None-Match": script["ETag"]}).status_code == 304
    refused = [
        *(fetch(f"{url}{path}") for path in ("keys/.a.env", "static/hotpod.css", "../index.html")),
        fetch(f"{url}me", **{"Sec-Fetch-Dest": "empty"}),
        fetch(url, "post"),
        fetch(url, **{"Sec-Fetch-Dest": "document"}),
        fetch(f"{url}app.js", **{"Service-Worker": "script"}),
        fetch(url.replace("//", "//a")),
        fetch("https://x.example.net/"),
    ]
    assert [answer.status_code for answer in refused] == [404] * 4 + [403] * 3 + [404] * 2
    for answer in (script, *refused):
        assert answer["Content-Security-Policy"].startswith("sandbox")
        assert not answer.cookies

    settings.SITE_URL, settings.PREVIEW_DOMAIN = "http://testserver", ""
    url = address_on(ENTRY)
    page = fetch(url)
    assert "allow-same-origin" not in page["Content-Security-Policy"]
    assert page.text.startswith("<!doctype html><script>")
    assert page.text.endswith(
        f'src="{url.removeprefix(settings.SITE_URL)}app.js"></script><a href="/me">'
    )
    over_http = {"Sec-Fetch-Dest": "", "Accept": "text/html"}
    assert fetch(url, **over_http, Referer="http://testserver/p/quiz").status_code == 403
    assert fetch(url, **over_http, Referer="http://testserver/play/x").status_code == 200


@pytest.mark.slow
@pytest.mark.rule("7.4")
def test_a_preview_is_blind_for_judges_and_follows_withholding_and_privacy(world, game, close_site):
    judge = world.judge("judge")
    reveal_and_build(world, game, alpha=SITE)
    pane, seated = f"{ROUND}/judge/A/play", signed_in(judge.account)
    url, blind = address_on(ENTRY), address_on(pane, seated)
    etag = {"If-None-Match": fetch(url)["ETag"]}
    assert blind != url
    assert page_at(blind) == PAGE

    act(world, "withhold-entry", agent="alpha", reason="alpha leaked a key")
    assert fetch(url, **etag).status_code == fetch(blind).status_code == 404
    assert "data-frame" not in Client().get(ENTRY).text
    assert "withheld" in seated.get(pane).text
    assert "alpha" not in seated.get(pane).text
    restore(world)
    act(world, "withhold-file", hash=Preview.objects.get().files["app.js"])
    assert (fetch(url).status_code, fetch(f"{url}app.js").status_code) == (200, 404)

    close_site()
    Account.objects.update(is_invited=True)
    assert fetch(url).status_code == fetch(blind).status_code == 404
    own = address_on(ENTRY, seated)
    assert page_at(own) == PAGE
    world.jump(hours=12, clock=False)
    assert fetch(own).status_code == 404
    own = address_on(ENTRY, seated)
    assert fetch(own).status_code == 200
    Account.objects.filter(pk=judge.account.pk).update(is_suspended=True)
    assert fetch(own).status_code == 404


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_page_keeps_its_doctype_and_its_scripts_and_loses_its_frames_and_links(encoding):
    page = '<!-- é -->\r\n<!DOCTYPE html><link href="{0}//a.test"><iframe{0}><script>a<frame{0} / 2'
    served = adapted(page.format("").encode(encoding), "text/html", [], "/")
    assert served == b"<!DOCTYPE html>" + PRELUDE + page.format(MARK).encode()


@pytest.mark.parametrize(
    "markup",
    [
        "<a href=\"^https://a.test\"><a x:HREF= '^ HTTP:a.test'><a href=^\\\n/a.test>",
        '<a href="^&#104;ttp://a.test"><a href="^/&#x2F;a.test"><a href="^&#x2F;&#x2F;a.test">',
        '<a href="help"><a href="/a?b=//c"><a href="#a"><a href="&#x2F;about"><a href="mailto:a">',
        '<a href="&#x2F;"> &lt;a href=&quot;a&quot;&gt; a.href="//a.test"; href =^ "//a.test"',
        '<a data-href="https://a.test" href="data:,a"><a href="javascript:a()"><a href="">',
        '<set attributeName^="href"/><set attributeName^="x:href"/><set attributeName="fill"/>',
        '<!ENTITY^ a "&#60;a hr&#101;f"><!ATTLIST^ a><!ENTITY sign "&#169; a.test">',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_picture_is_marked_only_where_it_could_link_to_another_host(markup, encoding):
    served = adapted(markup.replace("^", "").encode(encoding), "image/svg+xml", [], "/")
    assert served.decode("utf-8-sig").replace(MARK, "^") == markup


def test_a_picture_cannot_hide_a_link_in_another_encoding():
    for hidden in ('href="//a"'.encode("utf-16-le"), b'hr\x1bef="//a"'):
        assert adapted(hidden, "image/svg+xml", [], "/").decode() == f'href="{MARK}//a"'
