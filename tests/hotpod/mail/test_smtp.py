"""What a mail server does, beyond taking a message."""

import ssl

import pytest
import trustme

from hotpod.mail.models import Delivery
from hotpod.mail.post import post
from tests.hotpod.mail.test_mail import subscribe


@pytest.mark.filterwarnings("ignore:Requiring AUTH")  # aiosmtpd does not see implicit TLS.
@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])
def test_the_password_goes_only_to_a_server_with_its_own_certificate(
    start_mail_server,
    authority,
    scheme,
):
    def send():
        post("owner@example.com", "a test", ["mail/confirm.txt"], {"days": 1})

    for wrong in (trustme.CA().issue_cert("127.0.0.1"), authority.issue_cert("other.invalid")):
        mailbox = start_mail_server(scheme, wrong)
        with pytest.raises(ssl.SSLCertVerificationError):
            send()
        assert mailbox.logins == []
    mailbox = start_mail_server(scheme)
    send()
    assert [message.to for message in mailbox.messages] == [["owner@example.com"]]


@pytest.mark.slow
def test_a_refused_message_holds_back_no_other(world, game, mailbox, settings):
    settings.MAIL_IS_CONFIGURED = True
    subscribe(*(judge.account for judge in world.judges(3)))
    mailbox.refusals = {f"judge-{n}@example.com": "554 Message rejected" for n in (1, 3)}
    game.play_to_judging()
    assert [message.to for message in mailbox.messages] == [["judge-2@example.com"]]
    errors = Delivery.objects.exclude(retry_at=None).values_list("last_error", flat=True)
    assert list(errors) == ["The mail server refused the message, with code 554."] * 2
