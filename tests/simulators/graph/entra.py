"""Entra ID: applications, their own sign-in, and access tokens. Users' sign-in is in user_flows.py."""

import random
import secrets

from simulators.graph.accounts import App, Token, refusal
from simulators.graph.certificates import check_assertion
from simulators.graph.errors import GraphError
from simulators.graph.switches import Switches
from simulators.simulator import Clock
from simulators.wire import Json, Reply, Request, json_reply

OTHER_CLOUDS = (
    "https://graph.microsoft.com",
    "https://graph.microsoft.us",
    "https://dod-graph.microsoft.us",
    "https://microsoftgraph.chinacloudapi.cn",
)


class Entra:
    def __init__(self, tenant_names: tuple[str, ...], urls: dict[str, str], clock: Clock, switches: Switches) -> None:
        self.apps: list[App] = []
        self.tokens: dict[str, Token] = {}
        self.audiences = (urls["graph"], *OTHER_CLOUDS)
        self.clock = clock
        self.switches = switches
        self.login_base = urls["login"]
        self._tenant_names = tenant_names
        self._graph_base = urls["graph"]
        self._random = random.Random(1)

    def find_app(self, tenant: str, fields: dict[str, str], required: tuple[str, ...], for_user: bool) -> App:
        if for_user and tenant == "common":
            raise refusal(50194)
        if tenant.lower() not in self._tenant_names and not (for_user and tenant == "organizations"):
            raise refusal(90002)
        if not all(fields.get(name) for name in ("client_id", *required)):
            raise refusal(900144)
        app = next((app for app in self.apps if app.client_id == fields["client_id"].lower()), None)
        if not app:
            raise refusal(700016)
        return app

    def sign_in_app(self, tenant: str, request: Request) -> Reply:
        form = request.form
        app = self.find_app(tenant, form, ("grant_type", "scope"), for_user=False)
        if form["grant_type"] != "client_credentials":
            raise refusal(70003)
        if form.get("client_assertion"):
            check_assertion(form, app, self.login_base + request.path, self.clock.now())
        elif not form.get("client_secret"):
            raise refusal(7000218)
        elif form["client_secret"] != app.secret:
            raise refusal(7000215)
        if app.refusal:
            raise refusal(app.refusal)
        audience = form["scope"].removesuffix("/.default")
        if audience == form["scope"] or audience not in self.audiences:
            raise refusal(70011)
        return json_reply(self.issue(Token(app, audience, app.roles)))

    def issue(self, token: Token) -> Json:
        lifetime = self._random.randint(3600, 5400)
        token.expires = self.clock.now() + lifetime
        text = f"eyJ0{secrets.token_urlsafe(48)}"
        self.tokens[text] = token
        return {"token_type": "Bearer", "expires_in": lifetime, "access_token": text}

    def verify(self, request: Request) -> Token:
        token = self.tokens.get(request.bearer)
        if not token:
            raise GraphError(401)
        if token.audience != self._graph_base:
            raise GraphError(401, message="Access token validation failure. Invalid audience.")
        if token.expires <= self.clock.now():
            raise GraphError(401, message="Lifetime validation failed, the token is expired.")
        return token
