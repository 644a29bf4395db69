---- MODULE Pictures ----
EXTENDS SVG
Label == Text(1, 2, ToString(<<3>>), [font_size |-> "9"])
ASSUME PrintT(SVGElemToString(Group(<<Label>>, <<>>)))
ASSUME Image(0, 0, 4, 5, "a.png", <<>>).attrs.height = "5"
ASSUME SVGDoc(Label, 0, 0, 8, 6, <<>>).attrs.viewBox = "0 0 8 6"
ASSUME NodeOfRingNetwork(50, 50, 10, 1, 4) = [x |-> 50, y |-> 60]
ASSUME PointOnLine([x |-> 0, y |-> 9], [x |-> 9, y |-> 0], 3) = [x |-> 3, y |-> 6]
====
--- expect
verdict: ok
printed: "<g><text font-size='9' x='1' y='2'>&lt;&lt;3&gt;&gt;</text></g>"
