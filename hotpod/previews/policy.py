"""What a browser lets a preview do. docs/previews.md states it for users."""

from urllib.parse import urlsplit

from django.conf import settings

from hotpod.previews.adapting import PAGE, SCRIPT
from hotpod.previews.addresses import Ticket, preview_domain, site_is_on_loopback

# No pop-ups, dialogs, downloads, or navigation of the page around it.
SANDBOX = "allow-scripts allow-forms allow-pointer-lock"
# To a preview with no origin, even its own files are another site's.
_FOR_NO_ORIGIN = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*"}


def sandbox() -> str:
    """Return the sandbox's flags. Under the site's own host name, a preview has no origin."""
    return f"{SANDBOX} allow-same-origin" if preview_domain() else SANDBOX


def preview_headers(ticket: Ticket | None, media_type: str) -> dict[str, str]:
    """Return the headers of every answer. A page without them would be a way out."""
    own = ticket.url if ticket else ""
    site = urlsplit(settings.SITE_URL)
    # A site on loopback goes by several names.
    framer = f"{site.scheme}://*:{site.port or 80}" if site_is_on_loopback() else settings.SITE_URL
    directives = [
        # Only a page has the prelude, so any other file that is opened as one runs no script.
        f"sandbox {sandbox()}" if media_type in (PAGE, SCRIPT) else "sandbox",
        f"default-src {own} data: blob: 'unsafe-inline' 'unsafe-eval'",
        "frame-src 'none'",
        "object-src 'none'",
        f"form-action {own}",
        f"frame-ancestors {framer}",
    ]
    if media_type == PAGE:  # So that all markup passes guards.js.
        directives += ["require-trusted-types-for 'script'", "trusted-types default"]
    elif media_type != SCRIPT:  # The sandbox does not stop XSLT, which could make links.
        directives.append("script-src 'none'")
    return {
        "Content-Security-Policy": "; ".join(directives),
        # Unlike the policy above, it also covers WebRTC and early connections.
        "Connection-Allowlist": "(response-origin);redirects=allow",
        "X-DNS-Prefetch-Control": "off",
        "X-Robots-Tag": "noindex",
        "Cache-Control": "private, no-cache",  # So that withholding takes effect at once.
        **({} if preview_domain() else _FOR_NO_ORIGIN),
    }


def frame_policy(ticket: Ticket) -> str:
    """Return the policy of the frame around a preview, which decides where the preview may go."""
    return f"default-src 'none'; style-src 'self'; frame-src {ticket.url}; frame-ancestors 'self'"
