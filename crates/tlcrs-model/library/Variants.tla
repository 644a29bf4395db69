---- MODULE Variants ----
\* Apalache's tagged unions. A variant is the function from its one tag, a string, to its value.

\* The value of a variant that needs none.
UNIT == "U_OF_UNIT"

Variant(tag, value) == [only \in {tag} |-> value]
VariantTag(variant) == CHOOSE only \in DOMAIN variant : TRUE
VariantGetUnsafe(tag, variant) == variant[tag]

LOCAL Has(variant, tag) == tag \in DOMAIN variant
VariantGetOrElse(tag, variant, default) == IF Has(variant, tag) THEN variant[tag] ELSE default
\* The values of those variants that have the tag.
VariantFilter(tag, variants) == {tagged[tag] : tagged \in {variant \in variants : Has(variant, tag)}}
====
