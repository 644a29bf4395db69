//! What generated modules start with.

pub const CONSTANTS: &str = "CONSTANTS p1 = p1 p2 = p2 p3 = p3 Nil = Nil\n";

/// Each may use those before it.
const DEFINITIONS: &[&str] = &[
    r"Procs == {p1, p2, p3}",
    r#"Kinds == {"a", "b", "c"}"#,
    r"Msgs == [kind : Kinds, from : Procs, n : 0..2]",
    r#"Stock == [kind : {"a", "b"}, from : Procs, n : {0}]"#,
    r"Send(box, note) == IF note \in DOMAIN box THEN [box EXCEPT ![note] = (@ + 1) % 3] ELSE box @@ (note :> 1)",
    r"Take(box, note) == IF note \in DOMAIN box /\ box[note] > 0 THEN [box EXCEPT ![note] = @ - 1] ELSE box",
    r"Cap(list) == SubSeq(list, 1, IF Len(list) > 2 THEN 2 ELSE Len(list))",
    r"Without(map, gone) == [kept \in DOMAIN map \ {gone} |-> map[kept]]",
    r"Put(bag, item) == IF CopiesIn(item, bag) < 2 THEN bag (+) SetToBag({item}) ELSE bag",
    r"Pick(all) == CHOOSE one \in all : TRUE",
    r"Twice(F(_), start) == F(F(start))",
    r"Fold(F(_, _), start, all) ==
  LET Over[rest \in SUBSET all] == IF rest = {} THEN start ELSE F(Over[rest \ {Pick(rest)}], Pick(rest))
  IN Over[all]",
    r"Becomes(target, source) == target' = source",
    r"Is(target, source) == target = source",
    r"Do(act) == act",
];

/// The text of a module, after the declarations and the definitions that it needs.
pub fn with_prelude(body: &str) -> String {
    let mut text = body.to_owned();
    for definition in DEFINITIONS.iter().rev() {
        let name_end = definition.find(['(', ' ']).expect("it has a head");
        if text.contains(&definition[..name_end]) {
            text = format!("{definition}\n{text}");
        }
    }
    let bags = if text.contains("Bag") || text.contains("CopiesIn") { ", Bags" } else { "" };
    format!("EXTENDS Integers, Sequences, FiniteSets, TLC{bags}\nCONSTANTS p1, p2, p3, Nil\n{text}")
}
