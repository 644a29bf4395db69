---- MODULE SVG ----
\* Pictures of states. An element is a record, and its attributes map names to strings.
EXTENDS Naturals, Sequences, SequencesExt, Integers, TLC, FiniteSets
LOCAL IO == INSTANCE IOUtils

SVGElem(tag, attributes, inside, text) ==
    [name |-> tag, attrs |-> attributes, children |-> inside, innerText |-> text]
LOCAL Spelled(numbers) == [key \in DOMAIN numbers |-> ToString(numbers[key])]
LOCAL Shape(tag, numbers, attributes) == SVGElem(tag, Spelled(numbers) @@ attributes, <<>>, "")

Line(xa, ya, xb, yb, attributes) == Shape("line", [x1 |-> xa, y1 |-> ya, x2 |-> xb, y2 |-> yb], attributes)
Circle(x, y, radius, attributes) == Shape("circle", [cx |-> x, cy |-> y, r |-> radius], attributes)
Rect(x, y, w, h, attributes) == Shape("rect", [x |-> x, y |-> y, width |-> w, height |-> h], attributes)
Image(x, y, w, h, link, attributes) ==
    [Rect(x, y, w, h, "xlink:href" :> link @@ attributes) EXCEPT !.name = "image"]
Text(x, y, text, attributes) == [Shape("text", [x |-> x, y |-> y], attributes) EXCEPT !.innerText = text]
Group(inside, attributes) == SVGElem("g", attributes, inside, "")
Svg(inside, attributes) == SVGElem("svg", attributes, inside, "")

SVGDoc(inside, x, y, w, h, attributes) ==
    LET box == FoldLeft(LAMBDA text, n : text \o " " \o ToString(n), ToString(x), <<y, w, h>>)
        spaces == "xmlns:xlink" :> "http://www.w3.org/1999/xlink" @@ "xmlns" :> "http://www.w3.org/2000/svg"
    IN Svg(<<inside>>, spaces @@ "viewBox" :> box @@ attributes)

SVGElemToString(element) == NATIVE
SVGSerialize(element, prefix, frame) ==
    IO!Serialize(SVGElemToString(element), prefix \o IO!zeroPadN(frame, 3) \o ".svg", [format |-> "TXT"])

\* Points are records with the fields x and y.
\* The n-th of m points that are evenly spread on a circle.
NodeOfRingNetwork(x, y, radius, n, m) == NATIVE
\* The point that is one of so many parts of the way along.
PointOnLine(from, to, parts) == NATIVE
\* This needs a library of graph layouts, and cannot be evaluated.
NodesOfDirectedMultiGraph(nodes, edges, options) == NATIVE
====
