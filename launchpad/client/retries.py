"""When a request that failed is sent again, and after how long."""

import random
from dataclasses import dataclass

import httpx

GATEWAY_FAULTS = (502, 503, 504)
PAUSES = (0.5, 2.0)  # Short, as a mistyped address looks the same.
BUSY_PAUSES = (0.5, 1.0, 2.0, 4.0, 8.0, 16.0)  # The site is there, and will be back.
LONGEST_WAIT_SECONDS = 150

_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)


@dataclass(frozen=True)
class RetryPolicy:
    pauses: tuple[float, ...] = ()
    may_have_worked: bool = False
    retry_after: float = 0


def is_the_sites_own(response: httpx.Response) -> bool:
    return bool(response.headers.get("Content-Type") == "application/problem+json")


def policy_for_error(error: httpx.HTTPError) -> RetryPolicy:
    return RetryPolicy(PAUSES, may_have_worked=not isinstance(error, _NEVER_SENT))


def policy_for_response(response: httpx.Response) -> RetryPolicy:
    asked = response.headers.get("Retry-After", "")
    seconds = float(asked) if asked.isdecimal() else 0
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
        return RetryPolicy(BUSY_PAUSES, retry_after=seconds)
    if response.status_code == httpx.codes.CONFLICT and seconds:  # An earlier try still runs.
        return RetryPolicy(BUSY_PAUSES, may_have_worked=True, retry_after=seconds)
    if not response.is_server_error:
        return RetryPolicy()
    from_proxy = response.status_code in GATEWAY_FAULTS and not is_the_sites_own(response)
    return RetryPolicy(
        BUSY_PAUSES if from_proxy else PAUSES, may_have_worked=True, retry_after=seconds
    )


@dataclass
class Tries:
    """The tries that one request has used, and the time that it has waited."""

    made: int = 0
    waited: float = 0

    def pause_after(self, policy: RetryPolicy) -> float | None:
        """Return the seconds to wait before the next try, or None to give up."""
        if self.made >= len(policy.pauses):
            return None
        # Spread out, so that the agents of a deadline rush do not all come back at once.
        pause = policy.retry_after + policy.pauses[self.made] * random.uniform(0.5, 1)
        self.made, self.waited = self.made + 1, self.waited + pause
        return pause if self.waited <= LONGEST_WAIT_SECONDS else None
