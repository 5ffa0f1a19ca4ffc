// The identity server's own process, which idp.js starts and steers by messages.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

/** @import { IncomingMessage, ServerResponse } from "node:http" */
/** @import { Adapter, AdapterPayload, ClientMetadata } from "oidc-provider" */
/** @import { State } from "./idp.js" */

const DAY = 86_400;
const DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code";

/** @type {State} */
const state = (await once(process, "message"))[0];

/**
 * The provider's database. It lies in `state`, and so outlives a restart.
 * @param {string} kind
 * @returns {Adapter}
 */
function adapter(kind) {
  const table = (state.tables[kind] ??= {});
  /** @type {(field: keyof AdapterPayload) => (value: string) => Promise<AdapterPayload | undefined>} */
  const findBy = (field) => async (value) =>
    Object.values(table).find((row) => row[field] === value);
  return {
    upsert: async (id, row) => void (table[id] = row),
    find: async (id) => table[id],
    findByUid: findBy("uid"),
    findByUserCode: findBy("userCode"),
    consume: async (id) => void (table[id].consumed = Math.floor(Date.now() / 1000)),
    destroy: async (id) => void delete table[id],
    async revokeByGrantId(grant) {
      for (const id in table) if (table[id].grantId === grant) delete table[id];
    },
  };
}

/** @param {string} body */
const page = (body) => `<!doctype html><title>Test identity server</title>${body}`;

/** @param {string} id */
const claimsOf = (id) => ({
  name: id,
  email: `${id}@example.test`,
  email_verified: true,
  ...state.people[id],
});

const server = createServer().listen(state.port, "127.0.0.1");
await once(server, "listening");
state.port = /** @type {import("node:net").AddressInfo} */ (server.address()).port;

/** @type {Partial<ClientMetadata>} */
const client = {
  // A native client may come back to any port of a loopback address, but never over TLS.
  application_type: state.redirectUris.some((uri) => uri.startsWith("https://127."))
    ? "web"
    : "native",
  redirect_uris: ["http://127.0.0.1/auth/callback", ...state.redirectUris],
  grant_types: ["authorization_code", "refresh_token", DEVICE_GRANT],
};

const provider = new Provider(`http://127.0.0.1:${state.port}`, {
  adapter,
  jwks: { keys: state.keys },
  cookies: { keys: ["for tests only"] },
  clients: [
    { ...client, client_id: "dayshift", token_endpoint_auth_method: "none" },
    { ...client, client_id: "dayshift-web", client_secret: state.webSecret },
  ],
  claims: { openid: ["sub"], profile: ["name"], email: ["email", "email_verified"] },
  findAccount: (_, id) => ({ accountId: id, claims: () => ({ ...claimsOf(id), sub: id }) }),
  extraTokenClaims: (_, token) => ("accountId" in token ? claimsOf(token.accountId) : {}),
  issueRefreshToken: (_, asker) => state.refreshTokens && asker.grantTypeAllowed("refresh_token"),
  rotateRefreshToken: true,
  expiresWithSession: () => false,
  ttl: {
    AccessToken: () => state.tokenSeconds,
    DeviceCode: 600,
    IdToken: 600,
    Interaction: 600,
    Grant: DAY,
    RefreshToken: DAY,
    Session: DAY,
  },
  // The provider's own pages would load a font from another host.
  renderError: (ctx, { error }) => void (ctx.body = page(`<p>${error}</p>`)),
  features: {
    devInteractions: { enabled: false },
    registration: { enabled: true },
    revocation: { enabled: true, allowedPolicy: (_, by, token) => token.clientId === by.clientId },
    deviceFlow: {
      enabled: true,
      userCodeInputSource: (ctx, _form, _out, error) =>
        void (ctx.body = page(`<p>${error?.name ?? "Use the address with the code in it"}</p>`)),
      userCodeConfirmSource: (ctx, form) =>
        void (ctx.body = page(`${form}<button form="op.deviceConfirmForm">Continue</button>`)),
      successSource: (ctx) => void (ctx.body = page("<p>Signed in</p>")),
    },
    resourceIndicators: {
      enabled: true,
      defaultResource: (_, _client, granted) => granted ?? state.audience,
      useGrantedResource: () => true,
      getResourceServerInfo: (_, audience) => ({
        audience,
        scope: "profile email",
        accessTokenFormat: "jwt",
      }),
    },
  },
});

provider.on("grant.success", (ctx) => {
  const type = String(ctx.oidc.params?.grant_type).replace(DEVICE_GRANT, "device_code");
  state.counts[/** @type {keyof State["counts"]} */ (type)] += 1;
});
provider.on("grant.revoked", () => (state.counts.revoked += 1));
provider.on("registration_create.success", () => (state.counts.registered += 1));

/**
 * Asks for a name, and then consents to all that the client asked for. A stranger is refused.
 * @param {IncomingMessage} request
 * @param {ServerResponse} response
 */
async function interact(request, response) {
  const { prompt, params, session, grantId } = await provider.interactionDetails(request, response);
  /** @param {import("oidc-provider").InteractionResults} result */
  const finish = (result) => provider.interactionFinished(request, response, result);
  if (prompt.name === "login" && request.method === "GET") {
    const fields = `<label>Name <input name="login"></label><button>Sign in</button>`;
    response.setHeader("content-type", "text/html");
    return void response.end(page(`<form method="post" action="${request.url}">${fields}</form>`));
  }
  if (prompt.name === "login") {
    const accountId = new URLSearchParams(await text(request)).get("login") ?? "";
    return finish(
      accountId in state.people ? { login: { accountId } } : { error: "access_denied" },
    );
  }
  const grant =
    (grantId && (await provider.Grant.find(grantId))) ||
    new provider.Grant({ accountId: session?.accountId, clientId: String(params.client_id) });
  grant.addOIDCScope(String(params.scope ?? ""));
  for (const [resource, scopes] of Object.entries(prompt.details.missingResourceScopes ?? {})) {
    grant.addResourceScope(resource, scopes.join(" "));
  }
  return finish({ consent: { grantId: await grant.save() } });
}

const answer = provider.callback();
server.on("request", (request, response) => {
  if (request.url === "/jwks") state.counts.jwks += 1;
  if (!request.url?.startsWith("/interaction/")) return void answer(request, response);
  interact(request, response).catch((error) => response.writeHead(400).end(String(error)));
});

process.on("message", (changes) => process.send?.(Object.assign(state, changes)));
process.on("disconnect", () => process.exit());
process.send?.(state);
