"""Projects, service accounts, and the exchange of a signed JWT for a token."""

import json
import secrets
from dataclasses import dataclass, field
from typing import Literal

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from simulators.google.errors import ApiError, missing_scope
from simulators.signing import from_base64url, key_pem, rsa_key
from simulators.simulator import Clock
from simulators.wire import Json, Reply, Request, json_reply

AUDIENCE = "https://oauth2.googleapis.com/token"
GRANT_TYPE = "urn:ietf:params:oauth:grant-type:jwt-bearer"
SCOPE_PREFIX = "https://www.googleapis.com/auth/"
SCOPES = {"spreadsheets", "spreadsheets.readonly", "drive", "drive.file", "drive.readonly", "drive.metadata.readonly"}
MAX_JWT_SECONDS = 65 * 60
CLOCK_SKEW_SECONDS = 300
TOKEN_SECONDS = 3600

State = Literal["active", "key_revoked", "deleted", "disabled", "robot_disabled"]
REFUSALS = {
    "key_revoked": ("invalid_grant", "Invalid JWT Signature."),
    "deleted": ("invalid_grant", "Invalid grant: account not found"),
    "disabled": ("disabled_client", "The OAuth client was disabled."),
    "robot_disabled": ("invalid_grant", "Robot is disabled."),
    "times": (
        "invalid_grant",
        "Invalid JWT: Token must be a short-lived token (60 minutes) and in a reasonable timeframe.",
    ),
    "audience": ("invalid_grant", "Invalid JWT: Failed audience check."),
    "scope": ("invalid_scope", "Invalid OAuth scope or ID token audience provided."),
    "delegation": ("unauthorized_client", "Client is unauthorized to retrieve access tokens using this method."),
    "grant_type": ("unsupported_grant_type", "Invalid grant_type."),
}


@dataclass(eq=False, slots=True)
class Project:
    id: str = "acme-reports"
    number: int = 5550001
    sheets_enabled: bool = True
    drive_enabled: bool = True


@dataclass(eq=False, slots=True)
class Account:
    name: str
    project: Project
    number: int
    token_uri: str
    state: State = "active"
    key_id: str = field(default_factory=lambda: secrets.token_hex(20))

    @property
    def email(self) -> str:
        return f"{self.name}@{self.project.id}.iam.gserviceaccount.com"

    @property
    def private_key(self) -> rsa.RSAPrivateKey:
        return rsa_key(f"account {self.number}")

    @property
    def key(self) -> Json:
        """What the downloaded key file holds."""
        return {
            "type": "service_account",
            "project_id": self.project.id,
            "private_key_id": self.key_id,
            "private_key": key_pem(self.private_key),
            "client_email": self.email,
            "client_id": str(10**20 + self.number),
            "token_uri": self.token_uri,
            "universe_domain": "googleapis.com",
        }


@dataclass
class Token:
    account: Account
    scopes: set[str]
    """Without their common prefix."""
    expires: float

    def require_any(self, *scopes: str) -> None:
        if self.scopes.isdisjoint(scopes):
            raise missing_scope()


class GrantRefused(Exception):
    """Its argument is a key of REFUSALS."""


class TokenService:
    def __init__(self, clock: Clock) -> None:
        self.accounts: list[Account] = []
        self.tokens: dict[str, Token] = {}
        self._clock = clock

    def issue(self, request: Request) -> Reply:
        try:
            if request.form.get("grant_type") != GRANT_TYPE:
                raise GrantRefused("grant_type")
            account, claims = self._authenticate(request.form.get("assertion", ""))
            self._check_claims(claims)
            scopes = _scopes(claims)
        except GrantRefused as refusal:
            error, description = REFUSALS[refusal.args[0]]
            return json_reply({"error": error, "error_description": description}, 400)
        text = f"ya29.c.{secrets.token_urlsafe(48)}"
        self.tokens[text] = Token(account, scopes, self._clock.now() + TOKEN_SECONDS)
        return json_reply({"access_token": text, "expires_in": TOKEN_SECONDS, "token_type": "Bearer"})

    def verify(self, request: Request) -> Token:
        token = self.tokens.get(request.bearer)
        if not token or token.expires <= self._clock.now():
            raise ApiError(401)
        return token

    def _authenticate(self, jwt: str) -> tuple[Account, Json]:
        header, claims, signature = _decode(jwt)
        account = next((account for account in self.accounts if account.email == claims.get("iss")), None)
        if not account or account.state != "active":
            raise GrantRefused(account.state if account else "deleted")
        if header.get("alg") != "RS256" or header.get("kid", account.key_id) != account.key_id:
            raise GrantRefused("key_revoked")
        signed = jwt.rpartition(".")[0].encode()
        try:
            account.private_key.public_key().verify(signature, signed, padding.PKCS1v15(), hashes.SHA256())
        except InvalidSignature:
            raise GrantRefused("key_revoked") from None
        return account, claims

    def _check_claims(self, claims: Json) -> None:
        if claims.get("aud") != AUDIENCE:
            raise GrantRefused("audience")
        if "sub" in claims:
            raise GrantRefused("delegation")
        issued, expires = claims.get("iat"), claims.get("exp")
        if not isinstance(issued, int) or not isinstance(expires, int) or not 0 < expires - issued <= MAX_JWT_SECONDS:
            raise GrantRefused("times")
        if not issued - CLOCK_SKEW_SECONDS <= self._clock.now() <= expires + CLOCK_SKEW_SECONDS:
            raise GrantRefused("times")


def _decode(jwt: str) -> tuple[Json, Json, bytes]:
    """A badly encoded JWT is answered like a bad signature."""
    try:
        *texts, signature = map(from_base64url, jwt.split("."))
        header, claims = (dict(json.loads(text)) for text in texts)
    except (ValueError, TypeError):
        raise GrantRefused("key_revoked") from None
    return header, claims, signature


def _scopes(claims: Json) -> set[str]:
    asked = set(str(claims.get("scope", "")).split(" "))
    if not asked <= {SCOPE_PREFIX + scope for scope in SCOPES}:
        raise GrantRefused("scope")
    return {scope.removeprefix(SCOPE_PREFIX) for scope in asked}
