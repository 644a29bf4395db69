// The table of a trace's values (see table.rs), and the drawing of one as a tree that folds.

// The users' text enters the document only through `append`, which never reads it as markup.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

const [SET, TUPLE, RECORD, FUNCTION, TEXT] = [0, 1, 2, 3, 4];
// For each kind: what opens it, parts it, closes it, and stands between a key and its result.
const PUNCTUATION = [["{", ", ", "}"], ["<<", ", ", ">>"], ["[", ", ", "]", " |-> "], ["(", " @@ ", ")", " :> "], ["", "", ""]];
const LONGEST_UNFOLDED = 64;
const SHORT_LIST = 12;
const FIRST_ENTRIES = 4;
const MORE_ENTRIES = 200;

class Values {
  constructor(stored) {
    this.nodes = [];
    for (const node of stored) {
      if (typeof node === "string") {
        this.nodes.push({ text: node, width: node.length });
        continue;
      }
      const [kind, base, ...items] = node;
      const parts = items.flatMap((item) => (item.length ? this.nodes[base].parts.slice(item[0], item[0] + item[1]) : item));
      const width = parts.reduce((sum, part) => sum + this.nodes[part].width + (kind === TEXT ? 0 : 3), 2);
      this.nodes.push({ kind, parts, width });
    }
    // The folds that the reader has opened or closed, by their paths. They stay so from step to step.
    this.chosen = new Map();
    this.seek("");
  }

  // Pairs of a key and a part. A set's element is its own key, and a sequence's key is its index.
  entries(id) {
    const { kind, parts = [] } = this.nodes[id] ?? {};
    if (kind !== RECORD && kind !== FUNCTION) return parts.map((part, at) => [kind === SET ? part : at, part]);
    return parts.flatMap((part, at) => (at % 2 ? [] : [[part, parts[at + 1]]]));
  }

  // The text, or some more than its first `room` characters.
  text(id, room = Infinity) {
    const { kind, parts, text } = this.nodes[id];
    if (!parts) return text;
    const [open, separator, close, arrow] = PUNCTUATION[kind];
    let out = open;
    for (let at = 0; at < parts.length && out.length <= room; at++) {
      out += (at === 0 ? "" : arrow && at % 2 ? arrow : separator) + this.text(parts[at], room - out.length - 1);
    }
    return out + close;
  }

  cut(id, room) {
    const text = this.text(id, room);
    return text.length > room ? text.slice(0, room) + "…" : text;
  }

  seek(query) {
    this.query = query.toLowerCase();
    this.found = [];
    // Parts come before what holds them, so one pass settles all.
    for (const [id, { kind, parts, width }] of this.query ? this.nodes.entries() : []) {
      const has = (text) => text.toLowerCase().includes(this.query);
      const arrow = PUNCTUATION[kind]?.[3];
      const hasEntry = () => this.query.includes(arrow?.trim()) &&
        this.entries(id).some(([key, part]) => has(this.text(key, 400) + arrow + this.text(part, 400)));
      this.found.push(parts?.some((part) => this.found[part]) || (width < 400 || !parts || kind === TEXT ? has(this.text(id)) : hasEntry()));
    }
  }

  // Some text, with what is sought marked.
  words(text) {
    const at = this.query ? text.toLowerCase().indexOf(this.query) : -1;
    if (at < 0) return [text];
    const end = at + this.query.length;
    return [text.slice(0, at), make("span", "found", text.slice(at, end)), text.slice(end)];
  }

  // A value, with the parts marked that `old` lacks. `old` is undefined where there was nothing.
  draw(id, old, path) {
    const { kind, parts, width } = this.nodes[id];
    if (parts && width > LONGEST_UNFOLDED) return this.fold(id, old, path);
    if (id === old) return make("span", "", ...this.words(this.text(id)));
    if (!parts?.length || kind !== this.nodes[old]?.kind) return make("mark", "good", ...this.words(this.text(id)));
    const [open, separator, close, arrow] = PUNCTUATION[kind];
    const before = new Map(this.entries(old));
    const entry = ([key, part], at) =>
      [at ? separator : "", ...(arrow ? [...this.words(this.text(key)), arrow] : []), this.draw(part, before.get(key), `${path}/${key}`)];
    return make("span", "", open, ...this.entries(id).flatMap(entry), close);
  }

  fold(id, old, path) {
    const { kind, parts } = this.nodes[id];
    const [open, , close, arrow] = PUNCTUATION[kind];
    const isAlike = kind === this.nodes[old]?.kind && kind !== TEXT;
    const count = arrow ? parts.length / 2 : parts.length;
    const noun = ["element", "element", "field", "result"][kind] + (count === 1 ? "" : "s");
    const tag = id === old ? "span" : "mark";
    const summary = make("summary", "", make(tag, id === old ? "preview" : "preview good", this.cut(id, LONGEST_UNFOLDED)),
      make(isAlike ? "span" : tag, isAlike || id === old ? "size faint" : "size good", kind === TEXT ? "a string" : `${open} ${count} ${noun} ${close}`));
    const details = make("details", "fold", summary);
    const fill = () => {
      if (details.children.length > 1) return;
      details.append(kind === TEXT ? make("div", "", ...this.words(this.text(id))) : this.list(id, isAlike ? old : id, path));
    };
    const depth = path.split("/").length;
    details.open = this.chosen.get(path) ?? (depth < 12 && (Boolean(this.found[id]) || (id !== old && isAlike)));
    if (details.open) fill();
    summary.addEventListener("click", () => {
      this.chosen.set(path, !details.open);
      fill();
    });
    return details;
  }

  // The first entries, those that are new or sought, and a button for each gap between them.
  list(id, old, path) {
    const { kind } = this.nodes[id];
    const [before, entries] = [new Map(this.entries(old)), this.entries(id)];
    const row = ([key, part]) => {
      const label = kind === SET ? [] : kind === TUPLE ? [make("span", "faint", `${key + 1}:`)]
        : [make("span", "", this.draw(key, before.has(key) ? key : undefined, `${path}/key${key}`), PUNCTUATION[kind][3].trimEnd())];
      return make("div", "entry", ...label, this.draw(part, before.get(key), `${path}/${key}`));
    };
    const gap = (hidden) => {
      if (hidden.length < 3) return hidden.map(row);
      const button = make("button", "more", `… ${hidden.length} more`);
      button.addEventListener("click", () => button.replaceWith(...hidden.slice(0, MORE_ENTRIES).map(row), ...gap(hidden.slice(MORE_ENTRIES))));
      return [button];
    };
    const [body, isKeyed] = [make("div", ""), kind !== TUPLE];
    const standsOut = ([key, part]) => before.get(key) !== part || this.found[part] || (isKeyed && this.found[key]);
    const first = entries.length <= SHORT_LIST ? SHORT_LIST : FIRST_ENTRIES;
    let [done, room] = [0, 3 * SHORT_LIST];
    entries.forEach((entry, at) => {
      if (at >= first && !(standsOut(entry) && room-- > 0)) return;
      body.append(...gap(entries.slice(done, at)), row(entry));
      done = at + 1;
    });
    body.append(...gap(entries.slice(done)));
    return body;
  }
}
