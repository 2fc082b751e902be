"""A user's sign-in: a code with PKCE, a device code, and the refresh tokens that follow."""

import hashlib
import secrets
from dataclasses import dataclass, replace
from urllib.parse import urlencode, urlsplit

from simulators.graph.accounts import READ_SCOPES, WRITE_SCOPES, App, Token, User, error_fields, refusal
from simulators.graph.entra import Entra
from simulators.signing import base64url
from simulators.wire import Refusal, Reply, Request, json_reply

CODE_SECONDS = 600
IDLE_SECONDS = 90 * 86_400
DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"
GRANT_FIELDS = {"authorization_code": "code", DEVICE_GRANT: "device_code", "refresh_token": "refresh_token"}
IDENTITY_SCOPES = {"offline_access", "openid", "profile", "email"}


@dataclass
class Grant:
    """What a code or a refresh token stands for."""

    app: App
    tenant: str
    audience: str
    scopes: frozenset[str]
    time: float
    user: User | None = None
    spent: bool = False
    """A code that was used, or a refresh token that was revoked."""
    redirect_uri: str = ""
    challenge: tuple[str, str] = ("", "")
    user_code: str = ""
    polls: int = 0


class UserFlows:
    def __init__(self, entra: Entra) -> None:
        self.codes: dict[str, Grant] = {}
        self.device_codes: dict[str, Grant] = {}
        self.refresh_tokens: dict[str, Grant] = {}
        self._entra = entra

    def authorize(self, tenant: str, request: Request, user: User) -> Reply:
        """The page that a browser opens. `user` signs in there at once."""
        query = request.query
        app = self._entra.find_app(tenant, query, ("response_type", "redirect_uri", "scope"), for_user=True)
        if _without_local_port(query["redirect_uri"]) not in map(_without_local_port, app.redirect_uris):
            raise refusal(50011)
        grant = self._grant(app, tenant, query["scope"])
        grant.user, grant.redirect_uri = user, query["redirect_uri"]
        grant.challenge = (query.get("code_challenge_method", "plain"), query.get("code_challenge", ""))
        if code := _objection(grant):
            answer = error_fields(90094 if code == 65001 else code)
        else:
            answer = {"code": f"0.A{secrets.token_urlsafe(32)}"}
            self.codes[answer["code"]] = grant
        answer |= {"state": query["state"]} if "state" in query else {}
        target = grant.redirect_uri + ("" if urlsplit(grant.redirect_uri).path else "/")
        return Reply(302, headers={"Location": f"{target}?{urlencode(answer)}"})

    def start_device(self, tenant: str, request: Request) -> Reply:
        app = self._entra.find_app(tenant, request.form, ("scope",), for_user=True)
        grant = self._grant(app, tenant, request.form["scope"])
        grant.user_code = secrets.token_hex(4).upper()
        device_code = f"DA{secrets.token_urlsafe(32)}"
        self.device_codes[device_code] = grant
        page = f"{self._entra.login_base}/devicelogin"
        return json_reply(
            {
                "device_code": device_code,
                "user_code": grant.user_code,
                "verification_uri": page,
                "expires_in": self._entra.switches.device_code_lifetime,
                "interval": self._entra.switches.device_interval,
                "message": f"To sign in, open {page} and enter the code {grant.user_code}.",
            }
        )

    def redeem(self, tenant: str, request: Request) -> Reply:
        form = request.form
        field = GRANT_FIELDS[form["grant_type"]]
        app = self._entra.find_app(tenant, form, (field,), for_user=True)
        if app.public_client and (form.get("client_secret") or form.get("client_assertion")):
            raise refusal(700025)
        if not app.public_client and form.get("client_secret") != app.secret:
            raise refusal(7000218)
        take = {"code": self._take_code, "device_code": self._take_device_code, "refresh_token": self._take_refresh}
        grant = take[field](form)
        asked = self._grant(app, tenant, form["scope"]) if form.get("scope") else grant
        if grant.app is not app:
            raise refusal(70000)
        if not asked.scopes - IDENTITY_SCOPES <= grant.scopes:
            raise refusal(65001)
        if code := _objection(grant):
            raise refusal(code)
        return self._issue(grant, asked)

    def _grant(self, app: App, tenant: str, scope: str) -> Grant:
        """A scope without a resource is one of the worldwide cloud's Graph."""
        parts = [word.rpartition("/") for word in scope.split()]
        names = frozenset(name for _, _, name in parts)
        audiences = {base or "https://graph.microsoft.com" for base, _, name in parts if name not in IDENTITY_SCOPES}
        known = names <= READ_SCOPES | WRITE_SCOPES | IDENTITY_SCOPES and audiences <= set(self._entra.audiences)
        if not known or len(audiences) != 1:
            raise refusal(70011)
        return Grant(app, tenant, audiences.pop(), names, self._entra.clock.now())

    def _age(self, grant: Grant) -> float:
        return self._entra.clock.now() - grant.time

    def _take_code(self, form: dict[str, str]) -> Grant:
        grant = self.codes.get(form["code"])
        if not grant or grant.redirect_uri != form.get("redirect_uri"):
            raise refusal(70000)
        if grant.spent or self._age(grant) > CODE_SECONDS:
            raise refusal(54005 if grant.spent else 70008)
        grant.spent = True
        method, challenge = grant.challenge
        verifier = form.get("code_verifier", "")
        proof = base64url(hashlib.sha256(verifier.encode()).digest()) if method == "S256" else verifier
        if challenge and (proof != challenge or not 43 <= len(verifier) <= 128):
            raise refusal(501481)
        return grant

    def _take_device_code(self, form: dict[str, str]) -> Grant:
        grant = self.device_codes.get(form["device_code"])
        if not grant or grant.spent:
            raise Refusal(json_reply({"error": "bad_verification_code"}, 400))
        if self._age(grant) > self._entra.switches.device_code_lifetime:
            raise refusal(70019)
        grant.polls += 1
        if grant.polls == 1 and self._entra.switches.device_slow_down:
            raise Refusal(json_reply({"error": "slow_down"}, 400))
        if not grant.user:
            raise refusal(70016)
        if grant.user.refusal == 65004:
            raise Refusal(json_reply({"error": "authorization_declined"}, 400))
        grant.spent = True
        return grant

    def _take_refresh(self, form: dict[str, str]) -> Grant:
        grant = self.refresh_tokens.get(form["refresh_token"])
        if not grant:
            raise refusal(70000)
        if grant.spent or self._age(grant) > IDLE_SECONDS:
            raise refusal(50173 if grant.spent else 700082)
        return grant

    def _issue(self, grant: Grant, asked: Grant) -> Reply:
        scopes = asked.scopes - IDENTITY_SCOPES
        token = Token(grant.app, asked.audience, user=grant.user, scopes=scopes, foreign=_at_home_elsewhere(grant))
        document = self._entra.issue(token) | {"scope": " ".join(f"{asked.audience}/{name}" for name in sorted(scopes))}
        if "offline_access" in grant.scopes:
            document["refresh_token"] = text = f"1.A{secrets.token_urlsafe(48)}"
            self.refresh_tokens[text] = replace(grant, spent=False, time=self._entra.clock.now())
        return json_reply(document)


def _at_home_elsewhere(grant: Grant) -> bool:
    return grant.tenant == "organizations" and grant.user is not None and grant.user.kind != "member"


def _objection(grant: Grant) -> int | None:
    assert grant.user
    if grant.user.kind == "outsider" and not _at_home_elsewhere(grant):
        return 50020
    if not grant.scopes - IDENTITY_SCOPES <= grant.app.scopes:
        return 65001
    return grant.app.refusal or grant.user.refusal


def _without_local_port(uri: str) -> str:
    parts = urlsplit(uri)
    host = "localhost" if parts.hostname == "localhost" else parts.netloc
    return f"{parts.scheme}://{host}{parts.path or '/'}"
