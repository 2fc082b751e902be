// npm's oidc-provider on loopback, with its own pages for signing in: node oidc_provider.mjs PORT REDIRECT_URI
// Any password will do. The name "ida+finance" signs in as ida, in the group finance.
import { createRequire } from "node:module";

const { default: Provider } = createRequire(`${import.meta.dirname}/../../web/package.json`)("oidc-provider");
const [port, redirect] = process.argv.slice(2);

const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: "sheaf", client_secret: "a secret: 100% +", redirect_uris: [redirect] }],
  claims: { profile: ["preferred_username"], email: ["email"], groups: ["groups"] },
  findAccount(_context, accountId) {
    const [name, ...groups] = accountId.split("+");
    return { accountId, claims: () => ({ sub: accountId, preferred_username: name, groups }) };
  },
});
provider.listen(Number(port), "127.0.0.1");
