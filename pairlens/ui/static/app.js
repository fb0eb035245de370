// Links work without this script; with it, they change the view without loading the page again.
if (!window.pairlensReady) {
  window.pairlensReady = true;

  const follow = (link) => {
    history.pushState(null, "", link.href);
    dispatchEvent(new PopStateEvent("popstate")); // Streamlit reruns, as it does on Back
    if (!link.closest(".chips")) document.querySelector(".stMain")?.scrollTo(0, 0);
  };

  const copy = (button, text) => {
    // navigator.clipboard does not exist on plain HTTP.
    const box = document.body.appendChild(document.createElement("textarea"));
    box.value = text;
    box.style.position = "fixed";
    box.select();
    button.dataset.label ??= button.textContent;
    button.textContent = document.execCommand("copy") ? "Copied" : "Could not copy";
    box.remove();
    setTimeout(() => (button.textContent = button.dataset.label), 2000);
  };

  const copyLink = (button) => {
    const address = button.dataset.public ? button.dataset.public + location.search : location.href;
    copy(button, address);
    const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(address).hostname);
    document.getElementById("copy-note").hidden = !isLocal;
  };

  document.addEventListener("click", (event) => {
    if (event.target.id === "copy-link") return copyLink(event.target);
    if (event.target.dataset.copy) return copy(event.target, decodeURIComponent(event.target.dataset.copy));
    if (!event.target.closest("#copy-note")) document.getElementById("copy-note")?.setAttribute("hidden", "");
    // A whole row of a table, or cell of a heatmap, leads where its first link does.
    const around = getSelection().isCollapsed ? event.target.closest(".heatmap td, .pl thead + tbody tr") : null;
    const link = event.target.closest('.pl a[href^="?"]') ?? around?.querySelector(":scope > a, td:first-child a");
    if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      follow(link);
    }
  });
}
