for (const node of document.querySelectorAll(".node")) {
  node.addEventListener("focus", () => {
    document.getElementById("chosen").textContent = node.querySelector("title").textContent;
  });
}
