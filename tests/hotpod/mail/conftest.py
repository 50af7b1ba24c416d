"""All mail of these tests goes to a real SMTP server on loopback, which demands TLS and a login."""

import ssl
from email import message_from_bytes, policy
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from environ import Env

from tests.support.browser import browse, chromium  # noqa: F401
from tests.support.machine import free_port
from tests.support.tls import authority  # noqa: F401


class Mailbox:
    """It refuses the mail to each address in `refusals`, with that reply, after reading it."""

    def __init__(self):
        self.messages, self.refusals, self.logins = [], {}, []

    def authenticate(self, server, session, envelope, mechanism, login):
        self.logins.append(login.login)
        return AuthResult(success=tuple(login) == (b"site", b"p@ss/word"), handled=False)

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if refusal := self.refusals.get(envelope.rcpt_tos[0]):
            return refusal
        parsed = message_from_bytes(envelope.content.replace(b"\r\n", b"\n"), policy=policy.default)
        self.messages.append(
            SimpleNamespace(
                to=envelope.rcpt_tos,
                subject=parsed["Subject"],
                body=parsed.get_content(),
                message=lambda: parsed,
            )
        )
        return "250 Accepted"


@pytest.fixture
def start_mail_server(request, settings, authority):  # noqa: F811
    def start(scheme="smtp+tls", certificate=None):
        mailbox, context = Mailbox(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        (certificate or authority.issue_cert("127.0.0.1")).configure_cert(context)
        tls = {
            "smtp+tls": {"tls_context": context, "require_starttls": True},
            "smtp+ssl": {"ssl_context": context, "auth_require_tls": False},
        }[scheme]
        server = Controller(
            mailbox,
            "127.0.0.1",
            free_port(),
            authenticator=mailbox.authenticate,
            auth_required=True,
            ready_timeout=60,
            server_hostname="localhost",
            **tls,
        )
        server.start()
        request.addfinalizer(server.stop)
        settings.EMAIL_USE_TLS = settings.EMAIL_USE_SSL = False
        url = f"{scheme}://site:p%40ss%2Fword@127.0.0.1:{server.port}"
        for name, value in Env.email_url_config(url).items():
            setattr(settings, name, value)
        return mailbox

    return start


@pytest.fixture
def mailbox(start_mail_server):
    return start_mail_server()


@pytest.fixture
def mailoutbox(mailbox):
    return mailbox.messages
