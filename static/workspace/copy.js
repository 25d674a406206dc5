// Buttons that copy the link in the field beside them.
document.addEventListener("click", async ({ target }) => {
  const field = target.dataset?.copies && document.getElementById(target.dataset.copies);
  if (!field) return;
  field.select();
  // Browsers offer the clipboard only under HTTPS, which a site on a lab's network may lack.
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else if (!document.execCommand("copy")) return;
  target.textContent = "Copied";
  setTimeout(() => (target.textContent = "Copy"), 1500);
});
