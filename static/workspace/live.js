// Parts of a page that htmx refreshes. A tab that nobody looks at asks for nothing.
document.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target.id === "live" && document.hidden) event.preventDefault();
});

document.addEventListener("visibilitychange", () => {
  document.getElementById("live")?.dispatchEvent(new Event("refresh"));
});

// A session that has ended leads to the sign-in page, which must not be put inside this one.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (new URL(event.detail.xhr.responseURL).pathname !== "/sign-in/") return;
  event.preventDefault();
  location.reload();
});
