import math
from dataclasses import dataclass, field
from email.utils import formatdate
from typing import Literal

from simulators.wire import Request

RetryAfter = Literal["seconds", "fraction", "date", "none"]
# Requests this soon after the first refusal were already on their way: refused, but not early.
GRACE_SECONDS = 0.25


@dataclass
class Throttle:
    """A spell in which the whole application is refused. Coming back early starts it again."""

    seconds: float
    status: int = 429
    header: RetryAfter = "seconds"
    downloads: bool = True
    """Whether the download host refuses too."""

    early: list[Request] = field(default_factory=list, init=False)
    _start: float | None = field(default=None, init=False)
    _end: float = field(default=math.inf, init=False)

    def refuses(self, request: Request, now: float) -> bool:
        if now >= self._end or (request.origin == "download" and not self.downloads):
            return False
        if self._start is None:
            self._start, self._end = now, now + self.seconds
        elif now > self._start + GRACE_SECONDS:
            self.early.append(request)
            self._end = now + self.seconds
        return True

    def headers(self, now: float) -> dict[str, str]:
        values = {
            "seconds": str(math.ceil(self.seconds)),
            "fraction": f"{self.seconds:.3f}",
            "date": formatdate(math.ceil(now + self.seconds), usegmt=True),
        }
        return {"Retry-After": values[self.header]} if self.header in values else {}
