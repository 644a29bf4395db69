---- MODULE ReExports ----
EXTENDS Graphs, SVG, HTML
ASSUME Reverse(<<1, 2>>) = <<2, 1>> /\ IsReflexiveUnder(<=, {1}) /\ Cardinality({1}) = 1
ASSUME IsSorted(<<1, 1, 2>>, <=) /\ ~IsSorted(<<1, 1>>, <) /\ ~IsSorted(<<1, 2, 3>>, LAMBDA a, b : b = a + 1)
ASSUME ~IsTreeWithRoot(EmptyGraph, 1)
ASSUME SVGElemToString(SVGElem("title", [id |-> "t"], <<>>, "Hi")) = "<title id='t'>Hi</title>"
ASSUME HTMLCircle("c", <<"red">>, HTMLSize("1px", "2px"), <<HTMLNewLine>>) =
    "<div id=\"c\" class=\"default_box default_circle red\" style=\"width: 1px; height: 2px;\">\n<br>\n</div>"
ASSUME HTMLFill("%a%%a%", <<<<"%a%", "b">>>>) = "b%a%"
====
--- expect
verdict: ok
