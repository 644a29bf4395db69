---- MODULE HTML ----
\* Pages that show states. Every argument is the spec's own markup, as a string or a sequence of them.
LOCAL INSTANCE Sequences
LOCAL INSTANCE SequencesExt

\* Empty parts at the start get no separator.
LOCAL Joined(parts, separator) ==
    FoldLeft(LAMBDA text, part : (IF text = "" THEN "" ELSE text \o separator) \o part, "", parts)
LOCAL Lines(parts) == Joined(parts, "\n")
LOCAL Quoted(name, value) == " " \o name \o "=\"" \o value \o "\""
LOCAL Element(tag, attributes, inside) == Lines(<<"<" \o tag \o attributes \o ">", inside, "</" \o tag \o ">">>)

\* For each pair <<mark, text>> in turn, puts the text in place of the first such mark.
HTMLFill(template, pairs) == FoldLeft(LAMBDA filled, pair : ReplaceFirstSubSeq(pair[2], pair[1], filled), template, pairs)

\* Style sheets.
HTMLAttribute(name, value) == name \o ": " \o value \o ";"
HTMLClass(selector, attributes) == Lines(<<selector \o " {", Lines(attributes), "}">>)
HTMLSize(width, height) == HTMLAttribute("width", width) \o " " \o HTMLAttribute("height", height)
HTMLFlexCenterAttributes == "display: flex;\nalign-items: center;\njustify-content: center;"
HTMLDefaultStyle ==
    Lines(<<HTMLClass(".default_grid", <<"display: grid;">>),
            HTMLClass(".default_box", <<"border: 1px solid black;">>),
            HTMLClass(".default_circle", <<"border-radius: 50%;">>)>>)
HTMLStyleSheet(classes) == Element("style", Quoted("type", "text/css"), HTMLDefaultStyle \o "\n" \o Lines(classes))

\* The parts of a page.
HTMLLink(address, relation) == "<link" \o Quoted("href", address) \o Quoted("rel", relation) \o "/>"
HTMLHeader(title, links, classes) ==
    Element("head", "",
            Lines(<<"<meta charset=\"UTF-8\">", "<title>" \o title \o "</title>", Lines(links), HTMLStyleSheet(classes)>>))
HTMLBody(inside) == Element("body", "", inside)
HTMLScript(statements) == Element("script", "", Lines(statements))
HTMLScriptFile(address) == "<script" \o Quoted("src", address) \o "></script>"
HTMLDocument(header, body, scripts) ==
    "<!DOCTYPE html>\n" \o Element("html", "", header \o "\n" \o body \o "\n" \o Lines(scripts))

\* What a body holds.
LOCAL Classed(id, default, classes) == Quoted("id", id) \o Quoted("class", default \o " " \o Joined(classes, " "))
HTMLNewLine == "<br>"
HTMLText(id, text) == Element("span", Quoted("id", id), text)
HTMLFrame(id, inside) == Element("div", Quoted("id", id), Lines(inside))
HTMLGridContainer(id, classes, inside) == Element("div", Classed(id, "default_grid", classes), Lines(inside))
HTMLBox(id, classes, size, inside) ==
    Element("div", Classed(id, "default_box", classes) \o Quoted("style", size), Lines(inside))
HTMLCircle(id, classes, size, inside) == HTMLBox(id, Cons("default_circle", classes), size, inside)
HTMLSVG(id, box, size, inside) ==
    Element("svg", Quoted("id", id) \o Quoted("viewBox", box) \o Quoted("style", size), inside)

\* Scripts: arrows between elements, for the library LeaderLine, and keys that turn to another page.
LOCAL ById(id) == "document.getElementById(\"" \o id \o "\")"
HTMLJSLineElems(from, to) == ById(from) \o ", " \o ById(to)
LOCAL Arrow(from, to, gap, color, size, more) ==
    "new LeaderLine(" \o HTMLJSLineElems(from, to) \o gap \o "{color: '" \o color \o "', size: " \o size \o more \o "})"
HTMLJSLine(from, to, color, size) == Arrow(from, to, ", ", color, size, "")
HTMLJSLineDash(from, to, color, size) == Arrow(from, to, ",  ", color, size, ", dash: true")
HTMLJSNavigationKey(key, page) == "if(key == '" \o key \o "'){\nwindow.location.replace(\"" \o page \o "\");\n}"
HTMLJSKeyListener(handlers) ==
    "window.onkeyup = function(event) {\nlet key = event.key.toUpperCase();\n" \o Lines(handlers) \o "\n}"
====
