for (const box of document.querySelectorAll(".filters input")) {
  box.addEventListener("change", () => {
    for (const row of document.querySelectorAll("tr[data-outcome]")) {
      if (row.dataset.outcome === box.value) row.hidden = !box.checked;
    }
  });
}
