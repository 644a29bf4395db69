"use strict";
const all = (selector) => [...document.querySelectorAll(selector)];
const [buttons, states, sources] = [".stepper nav button", ".state", ".source"].map(all);
let current = 0;

function show(index) {
  current = Math.max(0, Math.min(states.length - 1, index));
  states.forEach((state, at) => (state.hidden = at !== current));
  sources.forEach((source, at) => (source.hidden = String(at) !== states[current].dataset.source));
  buttons.forEach((button, at) => (button.ariaCurrent = at === current ? "step" : null));
  const list = buttons[current].parentElement;
  list.scrollTop = buttons[current].offsetTop - list.clientHeight / 2;
}

function follow(link) {
  const number = /^#state-(\d+)$/.exec(link)?.[1];
  if (number) {
    show(number - 1);
    document.getElementById("trace").scrollIntoView();
  }
}

if (states.length > 0) {
  buttons.forEach((button, at) => button.addEventListener("click", () => show(at)));
  all(".terms a").forEach((link) => link.addEventListener("click", () => follow(link.hash)));
  addEventListener("keydown", (event) => {
    const moves = { ArrowLeft: -1, k: -1, ArrowRight: 1, j: 1, Home: -Infinity, End: Infinity };
    if (event.key in moves && !(event.altKey || event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      show(current + moves[event.key]);
    }
  });
  show(Infinity);
  follow(location.hash);
}

for (const node of all(".node")) {
  node.addEventListener("focus", () => {
    document.getElementById("chosen").textContent = node.querySelector("title").textContent;
  });
}
