"""An application's certificates, and the assertions that it signs with them."""

import datetime as dt
import hashlib
import json
from dataclasses import dataclass

from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from simulators.graph.accounts import App, refusal
from simulators.signing import base64url, from_base64url, key_pem, rsa_key

ASSERTION_TYPE = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
LONGEST_ASSERTION_SECONDS = 600
CLOCK_SKEW_SECONDS = 300


@dataclass
class Certificate:
    key: rsa.RSAPrivateKey
    public: x509.Certificate

    @property
    def der(self) -> bytes:
        return self.public.public_bytes(serialization.Encoding.DER)

    @property
    def public_pem(self) -> str:
        return self.public.public_bytes(serialization.Encoding.PEM).decode()

    @property
    def key_pem(self) -> str:
        return key_pem(self.key)

    @property
    def pem(self) -> str:
        return self.key_pem + self.public_pem


def make_certificate(days: int = 365, key_number: int = 0) -> Certificate:
    """Self-signed; negative `days` give an expired one. Equal numbers share a key."""
    key = rsa_key(f"certificate {key_number}")
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "sheaf")])
    end = dt.datetime.now(dt.UTC) + dt.timedelta(days)
    builder = x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
    builder = builder.not_valid_before(end - dt.timedelta(730)).not_valid_after(end)
    return Certificate(key, builder.sign(key, hashes.SHA256()))


def check_assertion(form: dict[str, str], app: App, token_url: str, now: float) -> None:
    if form.get("client_assertion_type") != ASSERTION_TYPE:
        raise refusal(900144)
    try:
        claims = _verified_claims(form["client_assertion"], app, now)
        start, end = float(claims["nbf"]), float(claims["exp"])
        if (claims["aud"], claims["iss"], claims["sub"]) != (token_url, app.client_id, app.client_id):
            raise refusal(700027)
        if not claims["jti"]:
            raise refusal(700027)
    except (ValueError, KeyError, TypeError, InvalidSignature):
        raise refusal(700027) from None
    if not start - CLOCK_SKEW_SECONDS <= now < end or end - start > LONGEST_ASSERTION_SECONDS:
        raise refusal(700024)


def _verified_claims(assertion: str, app: App, now: float) -> dict[str, str]:
    head, body, signature = assertion.split(".")
    header = json.loads(from_base64url(head))
    name, digest, scheme = {
        "PS256": ("x5t#S256", "sha256", padding.PSS(padding.MGF1(hashes.SHA256()), padding.PSS.DIGEST_LENGTH)),
        "RS256": ("x5t", "sha1", padding.PKCS1v15()),
    }[header["alg"]]
    der = {base64url(hashlib.new(digest, der).digest()): der for der in app.certificates}[header[name]]
    certificate = x509.load_der_x509_certificate(der)
    key = certificate.public_key()
    if not isinstance(key, rsa.RSAPublicKey) or certificate.not_valid_after_utc.timestamp() < now:
        raise InvalidSignature
    key.verify(from_base64url(signature), f"{head}.{body}".encode(), scheme, hashes.SHA256())
    return dict(json.loads(from_base64url(body)))
