
// The sequence diagram (see sequence.rs): a line for each process, a row for each step.

const [ROW, GUTTER, CHARACTER] = [26, 290, 7.3];

// Draws it into `box`, and returns the function that marks a step.
function drawSequence(box, { lanes, actors, arrows }, values, buttons, choose) {
  const cut = (text, room) => (text.length > room ? text.slice(0, room - 1) + "…" : text);
  const gap = Math.max(110, Math.min(220, (box.clientWidth - GUTTER - 20) / lanes.length));
  const [width, height] = [GUTTER + gap * lanes.length, ROW * (actors.length + 0.5)];
  const [x, y] = [(lane) => GUTTER + gap * (lane + 0.4), (step) => ROW * (step + 0.5)];
  const head = (name, lane) => shape("text", { x: x(lane), y: 15 }, shape("title", {}, name), cut(name, Math.floor(gap / CHARACTER) - 1));
  const body = shape("svg", { width, height, role: "group", "aria-label": "The sequence diagram" });
  const rows = buttons.map((button, step) => {
    const title = `${button.firstChild.textContent} ${button.lastChild.textContent}`;
    const row = shape("g", { class: button.classList.contains("cycle") ? "row cycle" : "row" }, shape("title", {}, title),
      shape("rect", { y: ROW * step, width, height: ROW }), shape("text", { x: 4, y: y(step) + 4 }, cut(title, Math.floor(GUTTER / CHARACTER))));
    row.addEventListener("click", () => choose(step));
    return body.appendChild(row);
  });
  lanes.forEach((_, lane) => body.append(shape("path", { class: "lane", d: `M${x(lane)} 0V${height}` })));
  // The messages that leave a step on one side share a label.
  const labels = new Map();
  for (const [message, label, sent, from, received, to] of arrows) {
    const [x1, y1, isLeft] = [x(from), y(sent), to !== null && to < from];
    const isStub = to === null || (to === from && received === null);
    const [x2, y2] = [isStub ? x1 + gap * 0.45 : x(to), received === null ? y1 + (isStub ? 0 : ROW * 0.4) : y(received)];
    // A message to its own sender goes out and back.
    const [bendX, bendY] = [x1 === x2 ? x1 + 50 : x1, x1 === x2 ? (y1 + y2) / 2 : y1];
    const angle = (Math.atan2(y2 - bendY, x2 - bendX) * 180) / Math.PI;
    const arrow = shape("g", { class: received === null ? "message pending" : "message" }, shape("title", {}, values.cut(message, 600)),
      shape("path", { d: `M${x1} ${y1}Q${bendX} ${bendY} ${x2} ${y2}` }),
      shape("path", { class: "tip", d: "M-4 0l-9 -4v8z", transform: `translate(${x2} ${y2}) rotate(${angle})` }));
    const side = `${sent} ${from} ${isLeft}`;
    if (!labels.has(side)) {
      const text = shape("text", { x: x1 + (isLeft ? -16 : 16), y: y1 + 15, "text-anchor": isLeft ? "end" : "start" });
      labels.set(side, { text: arrow.appendChild(text), words: new Set() });
    }
    const { text, words } = labels.get(side);
    text.textContent = cut([...words.add(values.text(label))].join(", "), 48);
    body.append(arrow);
  }
  actors.forEach((lane, step) => lane === null || body.append(shape("circle", { cx: x(lane), cy: y(step), r: 4 })));
  box.append(shape("svg", { class: "heads", width, height: 22 }, ...lanes.map(head)), body);
  return (step) => {
    body.querySelector(".current")?.classList.remove("current");
    rows[step].classList.add("current");
    const top = ROW * step - box.scrollTop;
    if (top < 0 || top > box.clientHeight - 2 * ROW) box.scrollTop = ROW * step - box.clientHeight / 2;
  };
}
