// Buttons that copy the link in the field beside them.
document.addEventListener("click", async ({ target }) => {
  const field = target.dataset?.copies && document.getElementById(target.dataset.copies);
  if (!field) return;
  field.select();
  // Without HTTPS there is no clipboard, and the link is left selected instead.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(field.value);
  target.textContent = "Copied";
  setTimeout(() => (target.textContent = "Copy"), 1500);
});
