
// A spec's drawing. It is copied shape by shape, without whatever could run, load or link, and the copy is
// then shown as an image, in which a browser would allow none of that either.

const SHAPES = new Set(("svg g defs symbol use marker path rect circle ellipse line polyline polygon text tspan textPath title " +
  "image style clipPath mask pattern linearGradient radialGradient stop filter feGaussianBlur feOffset feDropShadow feMerge feMergeNode").split(" "));

function shape(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function inertCopy(node) {
  if (node.nodeType === Node.TEXT_NODE) return [node.data];
  if (!(node instanceof SVGElement) || !(SHAPES.has(node.localName) || node.localName === "a")) return [];
  const isHarmless = ({ localName, value }) =>
    /^(?!on|xmlns)[a-z][\w-]*$/i.test(localName) && (localName !== "href" || /^(#|data:image\/(png|jpeg|gif|webp);)/.test(value));
  const attributes = [...node.attributes].filter(isHarmless).map(({ localName, value }) => [localName, value]);
  const tag = node.localName === "a" ? "g" : node.localName;
  return [shape(tag, Object.fromEntries(attributes), ...[...node.childNodes].flatMap(inertCopy))];
}

// The frames of one drawing.
class Film {
  constructor(name, samples) {
    this.image = make("img", "");
    this.image.alt = `The drawing ${name}`;
    this.figure = make("figure", "", this.image, make("figcaption", "faint", name));
    // A frame with no size of its own gets one that holds all the frames, so that the picture stands still.
    this.bounds = [Infinity, Infinity, -Infinity, -Infinity];
    samples.forEach((markup) => this.frame(markup));
  }

  show(markup) {
    this.image.src = "data:image/svg+xml," + encodeURIComponent(new XMLSerializer().serializeToString(this.frame(markup)));
  }

  frame(markup) {
    // The parser of HTML forgives what that of XML does not, such as a bare `&`. Its document is inert.
    const parsed = new DOMParser().parseFromString(`<svg>${markup}</svg>`, "text/html").querySelector("svg");
    let [root] = inertCopy(parsed);
    if (root.childElementCount === 1 && root.firstElementChild.localName === "svg") root = root.firstElementChild;
    if (!root.hasAttribute("viewBox")) root.setAttribute("viewBox", this.boxOf(root).join(" "));
    for (const size of ["width", "height"]) root.removeAttribute(size);
    return root;
  }

  boxOf(root) {
    const size = ["width", "height"].map((name) => Number(root.getAttribute(name)?.replace("px", "")));
    if (size.every((length) => length > 0)) return [0, 0, ...size];
    // Only a shape in the document has a size. The shadow root keeps the drawing's rules from the page.
    const host = document.body.appendChild(make("div", ""));
    host.style.all = "initial";
    const { x, y, width, height } = host.attachShadow({ mode: "closed" }).appendChild(root).getBBox();
    host.remove();
    const [left, top, right, bottom] = (this.bounds = [x, y, x + width, y + height].map((edge, at) => (at < 2 ? Math.min : Math.max)(edge, this.bounds[at])));
    const margin = Math.max(right - left, bottom - top, 1) / 30;
    return [left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin];
  }
}
