// Talks to the server, one request at a time. An answer stays on the device until the server has
// acknowledged it, and sending it twice does no harm.
import { forget, recall, recallAll, remember } from "./memory.js";

const TIMEOUT_MS = 20000;
const LONGEST_WAIT_MS = 10000;
const REFUSALS = [400, 401, 404];

export class Connection {
  #busy = false;
  #failures = 0;
  #retry;

  // `listener` is told each `standing`, the state of `saving`, and when the link is `revoked`.
  constructor(page, listener) {
    this.page = page;
    this.listener = listener;
    this.key = recall("key");
    addEventListener("online", () => this.sync());
    document.addEventListener("visibilitychange", () => document.hidden || this.sync());
  }

  get unsent() {
    return recallAll("answer:").sort((one, other) => one.at - other.at);
  }

  async join() {
    // The nonce is kept first, so that a join whose reply was lost resumes the same rater.
    const nonce = recall("nonce") ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
    remember("nonce", nonce);
    const { ok, reply } = await this.#request("POST", this.page.joinUrl, { consent: true, nonce });
    if (!ok) return this.listener.revoked();
    this.key = reply.key;
    remember("key", reply.key);
    this.listener.standing(reply);
  }

  send(trialId, body) {
    const name = `answer:${trialId}:${body.revision}`;
    remember(name, { name, trialId, body, at: Date.now() });
    this.listener.saving(this.#failures ? "stuck" : "sending");
    this.sync();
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

  async #exchange(answer) {
    const { ok, status, reply } = answer
      ? await this.#request("PUT", `${this.page.trialsUrl}${answer.trialId}/`, answer.body)
      : await this.#request("GET", this.page.trialsUrl);
    if (status === 401) {
      this.listener.revoked();
      return false;
    }
    if (answer) forget(answer.name);
    if (!ok) {
      this.listener.saving("refused", answer.trialId);
      this.#syncIn(0);
      return false;
    }
    if (!this.unsent.length && (answer || this.#failures)) this.listener.saving("saved");
    if (reply.retry_after) this.#syncIn(reply.retry_after * 1000);
    this.listener.standing(reply);
    return true;
  }

  #syncIn(milliseconds) {
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => this.sync(), milliseconds);
  }

  // Throws unless Earpanel itself replied: a proxy's or a hotspot's page is not JSON.
  async #request(method, url, body) {
    const abort = new AbortController();
    setTimeout(() => abort.abort(), TIMEOUT_MS);
    const headers = { "Content-Type": "application/json" };
    if (this.key) headers.Authorization = `Bearer ${this.key}`;
    const options = { method, headers, body: JSON.stringify(body), cache: "no-store" };
    const response = await fetch(url, { ...options, signal: abort.signal });
    if (!response.ok && !REFUSALS.includes(response.status)) throw new Error(response.statusText);
    return { ok: response.ok, status: response.status, reply: await response.json() };
  }
}
