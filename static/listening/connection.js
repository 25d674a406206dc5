// Talks to the server, one request at a time. An answer stays on the device until the server has
// acknowledged it, and sending it twice does no harm.
import { forget, recall, recallAll, remember } from "./memory.js";
import { page } from "./page.js";

const TIMEOUT_MS = 20000;
const LONGEST_WAIT_MS = 10000;
const FRESH_MS = 60000;
const REFUSALS = [400, 401, 404, 413];

export class Connection {
  #busy = false;
  #failures = 0;
  #heardAt = 0;
  #retry;

  // `listener` is told each `standing`, the state of `saving`, and when the link is `revoked`.
  constructor(listener) {
    this.listener = listener;
    this.key = recall("key");
    addEventListener("online", () => this.sync());
    addEventListener("focus", () => this.sync());
    document.addEventListener("visibilitychange", () => document.hidden || this.sync());
  }

  get unsent() {
    return recallAll("unsent:").sort((one, other) => one.turn - other.turn);
  }

  // Resolves to the server's reason if it refuses.
  async join(recruiterId) {
    // The nonce is kept first, so that a join whose reply was lost resumes the same rater.
    const nonce = recall("nonce") ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
    remember("nonce", nonce);
    const body = { consent: true, nonce, recruiter_id: recruiterId };
    const { ok, status, reply } = await this.#request("POST", page.joinUrl, body);
    if (status === 400) return reply;
    if (!ok) return this.listener.revoked();
    remember("key", (this.key = reply.key));
    this.#follow(reply);
  }

  // For what must not wait in line, such as withdrawing. Throws if it did not go through.
  async ask(method, path) {
    const { ok, reply } = await this.#request(method, page.apiUrl + path);
    if (!ok) throw new Error(reply.detail);
    this.#follow(reply);
  }

  send(path, body) {
    const name = `unsent:${path}${body.revision ?? ""}`;
    const turn = (this.unsent.at(-1)?.turn ?? 0) + 1;
    if (!recall(name)) remember(name, { name, path, body, turn, key: this.key });
    this.listener.saving(this.#failures ? "stuck" : "sending");
    this.sync();
  }

  // Holds run out while a rater reads or rests, so renew them before more time is spent.
  freshen() {
    if (Date.now() - this.#heardAt > FRESH_MS) this.sync();
  }

  // Sends every waiting answer or, if there is none, asks where the rater stands.
  async sync() {
    if (this.#busy || !this.key) return;
    this.#busy = true;
    clearTimeout(this.#retry);
    try {
      while ((await this.#exchange(this.unsent[0])) && this.unsent.length);
      this.#failures = 0;
    } catch {
      this.#syncIn(Math.min(500 * 2 ** this.#failures++, LONGEST_WAIT_MS));
      this.listener.saving("stuck");
    } finally {
      this.#busy = false;
    }
  }

  async #exchange(waiting) {
    const key = waiting?.key ?? this.key;
    const { ok, status, reply } = waiting
      ? await this.#request("PUT", page.apiUrl + waiting.path, waiting.body, key)
      : await this.#request("GET", `${page.apiUrl}trials/`);
    if (status === 401 && key === this.key) {
      forget("key");
      this.key = null;
      this.listener.revoked();
      return false;
    }
    if (!ok && !waiting) throw new Error(reply.detail);
    if (waiting) forget(waiting.name);
    if (!ok) this.listener.saving("refused", waiting.path);
    else if (!this.unsent.length && (waiting || this.#failures)) this.listener.saving("saved");
    if (ok && key === this.key) this.#follow(reply);
    else this.#syncIn(0);
    return true;
  }

  #follow(reply) {
    this.#heardAt = Date.now();
    if (reply.retry_after) this.#syncIn(reply.retry_after * 1000);
    this.listener.standing(reply);
  }

  #syncIn(milliseconds) {
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => this.sync(), milliseconds);
  }

  // Throws unless Earpanel itself replied: a proxy's or a hotspot's page is not JSON.
  async #request(method, url, body, key = this.key) {
    const abort = new AbortController();
    setTimeout(() => abort.abort(), TIMEOUT_MS);
    const headers = { "Content-Type": "application/json" };
    if (key) headers.Authorization = `Bearer ${key}`;
    const options = { method, headers, body: JSON.stringify(body), cache: "no-store" };
    const response = await fetch(url, { ...options, signal: abort.signal });
    if (!response.ok && !REFUSALS.includes(response.status)) throw new Error(response.statusText);
    return { ok: response.ok, status: response.status, reply: await response.json() };
  }
}
