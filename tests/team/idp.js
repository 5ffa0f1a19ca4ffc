// A real OpenID provider on loopback, in a process of its own.

import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { SignJWT } from "jose";
import { Browser } from "./browser.js";

/** The audience of a token whose client named no resource. */
export const AUDIENCE = "urn:dayshift:api";

/**
 * What may change while the server runs.
 * @typedef {object} Choices
 * @property {number} tokenSeconds How long an access token lasts.
 * @property {boolean} refreshTokens Whether refresh tokens are given. Each works once.
 * @property {Record<string, Record<string, unknown>>} people Who can sign in, and their claims.
 */

/**
 * Tokens given, by grant; grants revoked; clients registered; and fetches of the keys.
 * @typedef {Record<"authorization_code" | "device_code" | "refresh_token" | "revoked" | "registered" | "jwks", number>} Counts
 */

/**
 * @typedef {Choices & {
 *   port: number, audience: string, webSecret: string, redirectUris: string[],
 *   keys: import("jose").JWK[], counts: Counts,
 *   tables: Record<string, Record<string, import("oidc-provider").AdapterPayload>>,
 * }} State
 */

const PEOPLE = {
  admin: { roles: ["dayshift:admin"] },
  member: { roles: ["dayshift:member"] },
  viewer: { roles: ["dayshift:viewer"] },
  nobody: {},
};

/** @returns {import("jose").JWK} */
function newKey() {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  return { ...privateKey.export({ format: "jwk" }), kid: randomUUID(), use: "sig" };
}

/**
 * Starts a provider with the public client `dayshift` and the confidential one `dayshift-web`.
 * Both may return to /auth/callback on any port of 127.0.0.1. Other clients may register.
 * @param {Partial<Choices> & { redirectUris?: string[] }} [choices]
 */
export async function startIdentityServer(choices = {}) {
  const idp = new IdentityServer({
    port: 0,
    audience: AUDIENCE,
    webSecret: `a secret: ${randomUUID()}`,
    redirectUris: [],
    tokenSeconds: 600,
    refreshTokens: true,
    keys: [newKey()],
    tables: {},
    counts: {
      authorization_code: 0,
      device_code: 0,
      refresh_token: 0,
      revoked: 0,
      registered: 0,
      jwks: 0,
    },
    ...choices,
    people: { ...PEOPLE, ...choices.people },
  });
  await idp.start();
  return idp;
}

export class IdentityServer {
  /** @type {import("node:child_process").ChildProcess | undefined} */
  #child;
  #state;
  /** @type {Promise<unknown>} */
  #lastExchange = Promise.resolve();

  /** @param {State} state */
  constructor(state) {
    this.#state = state;
  }

  get issuer() {
    return `http://127.0.0.1:${this.#state.port}`;
  }

  /** The settings with which `dayshift serve` trusts this provider. */
  get settings() {
    return { DAYSHIFT_OIDC_ISSUER: this.issuer, DAYSHIFT_OIDC_AUDIENCE: AUDIENCE };
  }

  /** The secret of the client `dayshift-web`. */
  get webSecret() {
    return this.#state.webSecret;
  }

  /** The private key that signs. */
  get key() {
    return this.#state.keys[0];
  }

  /**
   * Starts again on the same port, with its grants and clients. A new key, which then signs, may be
   * added to the old ones or replace them.
   * @param {{ keys?: "same" | "added" | "replaced" }} [choice]
   */
  async start({ keys = "same" } = {}) {
    assert(!this.#child, "The identity server is running");
    if (keys !== "same")
      this.#state.keys = [newKey(), ...(keys === "added" ? this.#state.keys : [])];
    this.#child = fork(new URL("idp-process.js", import.meta.url), {
      execArgv: [],
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    await this.#exchange(this.#state);
  }

  /** Kills the process, if it runs. */
  async stop() {
    const child = this.#child;
    if (!child) return;
    await this.#exchange({});
    this.#child = undefined;
    child.kill("SIGKILL");
    await once(child, "exit");
  }

  /** @param {Partial<Choices>} choices */
  async configure(choices) {
    await this.#exchange({ ...choices, people: { ...this.#state.people, ...choices.people } });
  }

  async counts() {
    await this.#exchange({});
    return this.#state.counts;
  }

  /**
   * An access token signed with the provider's key, whether or not it runs. It has the claims of the
   * person `sub`, if there is one. A claim given as undefined is left out.
   * @param {Record<string, unknown>} [claims]
   * @param {Partial<import("jose").JWTHeaderParameters>} [header]
   */
  mint(claims = {}, header = {}) {
    const now = Math.floor(Date.now() / 1000);
    const sub = String(claims.sub ?? "member");
    const usual = { iss: this.issuer, aud: AUDIENCE, sub, name: sub, iat: now, exp: now + 3600 };
    return new SignJWT({ ...usual, ...this.#state.people[sub], ...claims })
      .setProtectedHeader({ alg: "RS256", typ: "at+jwt", kid: this.key.kid, ...header })
      .sign({ ...this.key });
  }

  /**
   * Plays `person` from a device page or an authorization address. It gives the address outside the
   * provider that the browser is then sent to, unvisited, or else that of the last page. Someone who
   * is not among the people is denied.
   * @param {string | URL} address
   * @param {string} person
   */
  async browse(address, person) {
    const browser = new Browser();
    let url = new URL(address);
    let form;
    while (url.origin === this.issuer) {
      const response = await browser.fetch(url, form && { method: "POST", body: form });
      const html = await response.text();
      const redirect = response.headers.get("location");
      const next = redirect ?? html.match(/<form[^>]* action="([^"]+)"/)?.[1];
      if (!next) break;
      const hidden = html.matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g);
      const fields = [...hidden].map(([, name, value]) => [name, value]);
      form = redirect ? undefined : new URLSearchParams([...fields, ["login", person]]);
      url = new URL(next, url);
    }
    return url;
  }

  /**
   * Sends changes to the process, and takes its state back.
   * @param {Partial<State>} changes
   */
  #exchange(changes) {
    return (this.#lastExchange = this.#lastExchange.then(async () => {
      const child = this.#child;
      if (!child) return void Object.assign(this.#state, changes);
      this.#state = await new Promise((answered, failed) => {
        const died = () => failed(new Error("The identity server died"));
        child.once("exit", died).once("message", (state) => {
          child.off("exit", died);
          answered(/** @type {State} */ (state));
        });
        child.send(changes);
      });
    }));
  }
}
