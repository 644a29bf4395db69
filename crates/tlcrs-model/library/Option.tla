---- MODULE Option ----
\* Apalache's optional values, which are variants.
EXTENDS Apalache, Variants

Some(value) == Variant("Some", value)
None == Variant("None", UNIT)
IsSome(option) == "Some" = VariantTag(option)
IsNone(option) == "None" = VariantTag(option)

OptionGetOrElse(option, default) == IF IsSome(option) THEN option["Some"] ELSE default
OptionCase(option, IfSome(_), IfNone(_)) == IF IsSome(option) THEN IfSome(option["Some"]) ELSE IfNone(UNIT)
OptionFlatMap(op(_), option) == IF IsSome(option) THEN op(option["Some"]) ELSE None
OptionMap(op(_), option) == OptionFlatMap(LAMBDA value : Some(op(value)), option)
OptionFunApp(function, option) == OptionMap(LAMBDA key : function[key], option)
OptionToSeq(option) == IF IsSome(option) THEN <<option["Some"]>> ELSE <<>>
OptionToSet(option) == IF IsSome(option) THEN {option["Some"]} ELSE {}
OptionGuess(set) == IF set = {} THEN None ELSE Some(Guess(set))

\* None for the keys in `undefined`, and Some result of the function for its other keys.
OptionPartialFun(function, undefined) ==
    [key \in undefined \cup DOMAIN function |-> IF key \notin undefined THEN Some(function[key]) ELSE None]
====
