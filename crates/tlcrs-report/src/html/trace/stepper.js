
// Steps through one trace (see data.rs), and searches and filters it.

class Stepper {
  constructor(root) {
    this.root = root;
    const data = JSON.parse(this.one(".data").textContent);
    [this.values, this.steps, this.films] = [new Values(data.values), data.steps, new Map()];
    [this.buttons, this.sources] = ["nav button", ".source"].map((selector) => [...root.querySelectorAll(selector)]);
    this.isShown = () => true;
    this.hits = [];
    this.markRow = data.sequence && drawSequence(this.one(".sequence"), data.sequence, this.values, this.buttons, (step) => this.show(step));
    const on = (selector, type, action) => this.one(selector).addEventListener(type, action);
    on("nav", "click", ({ target }) => target.closest("button") && this.show(this.buttons.indexOf(target.closest("button"))));
    on(".position", "input", ({ target }) => this.show(target.valueAsNumber));
    on(".play", "click", () => this.play(!this.timer));
    on(".search", "input", ({ target }) => this.search(target.value.trim()));
    on(".search", "keydown", ({ key, shiftKey }) => key === "Enter" && this.nextHit(shiftKey ? -1 : 1));
    on(".filter", "input", ({ target }) => this.filter(target.value));
    on(".only-changed", "change", () => this.show(this.current));
    this.show(Infinity);
  }

  one(selector) {
    return this.root.querySelector(selector);
  }

  // The rows of a step's state, each with what it held one step before.
  rows(step) {
    const before = new Map(this.values.entries(this.steps[Math.max(step - 1, 0)][0]));
    return this.values.entries(this.steps[step][0]).map(([key, id]) => {
      const [kind, process, name] = this.values.text(key).split("\t");
      return { key, kind, process, name, id, old: before.get(key) };
    });
  }

  isRowShown({ kind, process, name }) {
    return kind === "process" || kind === "frame" ? this.isShown(process, "pc") : this.isShown(name, process);
  }

  show(step) {
    this.buttons[this.current]?.removeAttribute("aria-current");
    this.current = Math.max(0, Math.min(this.steps.length - 1, step));
    const button = this.buttons[this.current];
    button.ariaCurrent = "step";
    this.one(".position").value = this.current;
    this.sources.forEach((source, at) => (source.hidden = String(at) !== button.dataset.source));
    const rows = this.rows(this.current).filter((row) => this.isRowShown(row));
    this.one(".pictures").replaceChildren(...rows.filter(({ kind }) => kind === "picture").map((row) => this.picture(row)));
    const title = make("h3", "", button.lastChild.textContent, " ", make("code", "faint", this.values.text(this.steps[this.current][1])), " ");
    if (button.classList.contains("cycle")) title.append(make("span", "badge unsure", "in the cycle"));
    const table = (kinds) => make("table", "", ...rows.filter(({ kind }) => kinds.includes(kind)).flatMap((row) => this.row(row)));
    const wasOpen = this.one(".translation")?.open;
    this.one(".state").replaceChildren(title, this.changes(), table(["variable", "process", "local", "frame"]));
    if (rows.some(({ kind }) => kind === "translation")) {
      const details = make("details", "translation", make("summary", "faint", "The variables of the translation"), table(["translation"]));
      this.one(".state").appendChild(details).open = wasOpen;
    }
    const list = button.parentElement;
    list.scrollTop = button.offsetTop - list.clientHeight / 2;
    this.markRow?.(this.current);
    const place = this.hits.indexOf(this.current);
    this.one(".hits").value = !this.values.query ? "" : place < 0 ? `${this.hits.length} steps` : `${place + 1} of ${this.hits.length}`;
  }

  row({ key, kind, process, name, id, old }) {
    if (id === old && this.current > 0 && this.one(".only-changed").checked) return [];
    const row = make("tr", id === old ? kind : `${kind} changed`);
    const text = () => this.values.words(this.values.text(id));
    if (kind === "process") row.appendChild(make("th", "", make("code", "", make("b", "", process), " ", ...text()))).colSpan = 2;
    else if (kind === "frame") row.appendChild(make("td", "", make("code", "", ...text()))).colSpan = 2;
    else row.append(make("th", "", make("code", "", name)), make("td", "", make("code", "", this.values.draw(id, old, String(key)))));
    return [row];
  }

  changes() {
    const [, , changes, leftOut] = this.steps[this.current];
    const side = (tone, id) => make("mark", tone, ...this.values.words(this.values.cut(id, 240)));
    let process = "";
    const item = ([kind, path, old, now]) => {
      const name = this.values.text(path);
      if (kind === "move") process = name;
      if (!(kind === "move" ? this.isShown(name, "pc") : this.isShown(name.split(/[.[]/)[0], kind === "local" ? process : ""))) return [];
      const edit = old === null ? [" + ", side("good", now)] : now === null ? [" - ", side("bad", old)]
        : old === now ? [` stays at ${this.values.text(now)}`] : [": ", side("bad", old), " → ", side("good", now)];
      return [make("li", kind, make("code", "", make(kind === "move" ? "b" : "span", "", ...this.values.words(name)), ...edit))];
    };
    return make("ul", "changes", ...changes.flatMap(item), ...(leftOut ? [make("li", "faint", `… and ${leftOut} more`)] : []));
  }

  picture({ key, name, id }) {
    if (!this.films.has(key)) {
      const sampled = this.steps.filter((_, step) => step % Math.ceil(this.steps.length / 30) === 0);
      const frames = sampled.map(([rows]) => new Map(this.values.entries(rows)).get(key)).filter((frame) => frame !== undefined);
      this.films.set(key, new Film(name, frames.map((frame) => this.values.text(frame))));
    }
    this.films.get(key).show(this.values.text(id));
    return this.films.get(key).figure;
  }

  play(isOn) {
    clearInterval(this.timer);
    const isAtEnd = () => this.current === this.steps.length - 1;
    if (isOn && isAtEnd()) this.show(0);
    // A long trace plays faster, to end within about a minute.
    const pause = Math.max(50, Math.min(600, 60000 / this.steps.length));
    this.timer = isOn && setInterval(() => (isAtEnd() ? this.play(false) : this.show(this.current + 1)), pause);
    this.one(".play").textContent = isOn ? "Pause" : "Play";
  }

  // Words choose the variables and processes whose names hold them. One with a minus hides those.
  filter(text) {
    const words = text.toLowerCase().split(/[\s,]+/).filter((word) => word.replace("-", ""));
    const [wanted, unwanted] = [words.filter((word) => word[0] !== "-"), words.filter((word) => word[0] === "-").map((word) => word.slice(1))];
    const hold = (names, parts) => parts.some((part) => names.some((name) => name.toLowerCase().includes(part)));
    this.isShown = (...names) => (wanted.length === 0 || hold(names, wanted)) && !hold(names, unwanted);
    const changesShown = (step) => this.rows(step).some((row) => row.id !== row.old && row.kind !== "translation" && this.isRowShown(row));
    this.buttons.forEach((button, step) => button.classList.toggle("idle", words.length > 0 && step > 0 && !changesShown(step)));
    this.search(this.values.query, true);
  }

  // A step is a hit if its action or its changes have the text, or if it brings that text into a variable.
  search(query, stays = false) {
    this.values.seek(query);
    const { found } = this.values;
    const isHit = (step) => {
      const [, choices, changes] = this.steps[step];
      const isShown = ([kind, path]) => kind !== "global" || this.isShown(this.values.text(path).split(/[.[]/)[0]);
      return this.buttons[step].lastChild.textContent.toLowerCase().includes(this.values.query) || found[choices] ||
        changes.some((change) => isShown(change) && change.slice(1).some((id) => found[id])) ||
        this.rows(step).some((row) => found[row.id] && (step === 0 || !found[row.old]) && this.isRowShown(row));
    };
    this.hits = query ? [...this.steps.keys()].filter(isHit) : [];
    const hits = new Set(this.hits);
    this.buttons.forEach((button, step) => (button.hidden = query !== "" && !hits.has(step)));
    this.show(stays ? this.current : this.hits[0] ?? this.current);
  }

  nextHit(direction) {
    const ahead = direction > 0 ? this.hits : this.hits.toReversed();
    this.show(ahead.find((step) => (step - this.current) * direction > 0) ?? ahead[0] ?? this.current);
  }
}

// The keys move the stepper that was last used. One in a folded result starts when that opens.
let active;
const steppers = new Map();
const stepperIn = (scope) => {
  const root = scope.querySelector(".viewer");
  if (root && !steppers.has(root)) steppers.set(root, new Stepper(root));
  return steppers.get(root);
};
const follow = (scope, hash) => {
  const number = /^#state-(\d+)$/.exec(hash)?.[1];
  if (number) stepperIn(scope)?.show(number - 1);
  if (number) scope.querySelector(".viewer")?.scrollIntoView();
};
const results = [...document.querySelectorAll("details.check")];
for (const scope of results.length ? results : [document.body]) {
  const first = scope.open === false ? undefined : stepperIn(scope);
  active ??= first;
  for (const type of ["toggle", "click", "focusin"]) scope.addEventListener(type, (event) => {
    if (scope.open !== false && (type !== "toggle" || !first)) active = stepperIn(scope) ?? active;
    if (type === "click") follow(scope, event.target.closest(".terms a")?.hash);
  });
}
for (const link of document.querySelectorAll(".results a")) {
  link.addEventListener("click", () => (document.querySelector(link.hash).open = true));
}
follow(document.body, location.hash);
addEventListener("keydown", (event) => {
  const moves = { ArrowLeft: -1, k: -1, ArrowRight: 1, j: 1, Home: -Infinity, End: Infinity };
  const isTyping = event.target.type === "search";
  if (!active || isTyping || event.altKey || event.ctrlKey || event.metaKey || !(event.key in moves || event.key === "/")) return;
  event.preventDefault();
  if (event.key === "/") active.one(".search").focus();
  else active.show(active.current + moves[event.key]);
});

