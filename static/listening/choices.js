// What a rater can do at any time: read the help, keep a link, stop, or withdraw.
import { forgetAll, recall, remember } from "./memory.js";
import { all, element, onClick, page, say } from "./page.js";

// A link to come back with carries the key after #, which browsers never send to a server.
export function takeKeyFromLink() {
  const key = /^#key=(\w+)$/.exec(location.hash)?.[1];
  if (!key) return;
  remember("key", key);
  history.replaceState(null, "", location.pathname + location.search);
}

export function offerChoices(connection, { interrupt, leave }) {
  const ask = async (method, path, dialog) => {
    try {
      await connection.ask(method, path);
      leave();
      return true;
    } catch {
      say("trouble", "unreachable");
    } finally {
      dialog?.close();
    }
  };
  onClick("[data-opens]", (button) => {
    interrupt();
    button.closest("dialog")?.close();
    element(button.dataset.opens).showModal();
  });
  onClick("[data-closes]", (button) => button.closest("dialog").close());
  onClick(".stop", (button) => ask("PUT", "stop/", button.closest("dialog")));
  onClick("#go-on", () => ask("DELETE", "stop/"));
  onClick("#withdraw", async (button) => {
    if (await ask("DELETE", "rater/", button.closest("dialog"))) forgetAll();
  });
  onClick("#next-person", () => {
    forgetAll();
    location.reload();
  });
  onClick(".come-back button", async (button) => {
    const input = button.parentElement.querySelector("input");
    input.select();
    // Browsers offer the clipboard only over HTTPS; without it, the link is left selected.
    await navigator.clipboard?.writeText(input.value).then(() => (button.textContent = button.dataset.copied), () => {});
  });
  element("shortcuts").checked = recall("shortcuts") ?? true;
  element("shortcuts").addEventListener("change", ({ target }) => remember("shortcuts", target.checked));
}

export function showWayBack(key, standing) {
  const link = location.href.split("#")[0] + (page.personal ? "" : `#key=${key}`);
  for (const input of all(".come-back input")) input.value = link;
  const { code, url } = standing.return ?? {};
  element("return").hidden = !code && !url;
  element("return-code").hidden = !code;
  element("return-code").querySelector("code").textContent = code;
  element("return-link").hidden = !url;
  if (url) element("return-link").href = url;
  element("no-code").hidden = !page.recruited || !standing.outcome || Boolean(code || url);
  element("go-on").hidden = !standing.stopped || page.recruited;
}
