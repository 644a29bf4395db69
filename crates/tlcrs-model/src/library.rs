//! The modules that are built in. To add one, put its text in `library/` and a row in [`MODULES`].
//!
//! In these texts only, the body `NATIVE` marks an operator that the interpreter implements.

use crate::FileId;
use std::sync::{Arc, OnceLock};
use tlcrs_syntax::ast::{self, DefinitionBody, ExprKind, UnitKind};
use tlcrs_syntax::{SyntaxError, parse_file};

/// One built-in module.
#[derive(Debug)]
pub(crate) struct BuiltIn {
    pub name: &'static str,
    pub text: &'static str,
    pub role: Role,
    /// The native operators that stay native in a user's copy of the module, unless the user rewrote them.
    pub overrides: Overrides,
    /// The identifiers of TLC's text of the module, in order. They decide the order of strings, and so
    /// what CHOOSE picks. Where this is empty, those of our own text count.
    pub identifiers: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// An expression of `tlcrs eval` can use it without a module.
    Prelude,
    /// Only a module that names it can use it.
    Optional,
    /// Like `Prelude`. Its releases export different names, so a user's definition
    /// overrides one of its names: the spec may have been written for a release without that name.
    Versioned,
    /// It stands for a proof library, and has only some of its names.
    Stub,
}

/// The operators that TLC replaces by Java. It goes by module and name, whatever text it finds for them.
#[derive(Debug)]
pub(crate) enum Overrides {
    AllNatives,
    Only(&'static [&'static str]),
}

macro_rules! module {
    ($name:literal, $role:ident) => {
        module!($name, $role, Overrides::Only(&[]), "")
    };
    ($name:literal, $role:ident, $overrides:expr, $identifiers:literal) => {
        BuiltIn {
            name: $name,
            text: include_str!(concat!("../library/", $name, ".tla")),
            role: Role::$role,
            overrides: $overrides,
            identifiers: $identifiers,
        }
    };
}

#[rustfmt::skip]
pub(crate) const MODULES: &[BuiltIn] = &[
    module!("Naturals", Prelude, Overrides::AllNatives, "Naturals Nat a b n"),
    module!("Integers", Prelude, Overrides::AllNatives, "Integers Naturals Int a"),
    module!("Reals", Optional, Overrides::AllNatives, "Reals Integers Real a b m Infinity i r"),
    module!("Sequences", Prelude, Overrides::AllNatives,
        "Sequences Naturals Seq S n Nat Len s t i Append e Head Tail SubSeq m SelectSeq Test F"),
    module!("FiniteSets", Prelude, Overrides::AllNatives,
        "FiniteSets Naturals Sequences IsFiniteSet S seq Seq s n Len Cardinality CS T x"),
    module!("TLC", Prelude, Overrides::AllNatives,
        "TLC Naturals Sequences FiniteSets Print out val PrintT Assert v JavaTime n Nat TLCGet i \
         TLCSet d e x f g Permutations S w SortSeq s Op Perm p Len j RandomElement Any ToString a \
         b STRING TLCEval"),
    module!("Bags", Prelude, Overrides::AllNatives,
        "Bags TLC Naturals IsABag B n Nat BagToSet SetToBag S e BagIn EmptyBag B1 B2 d Sum f DSum \
         elt BagUnion SubBag RemoveFromDom x y Combine BagSet i Biggest Range r s BagOfAll F \
         BagCardinality CopiesIn"),
    module!("RealTime", Optional),
    module!("Randomization", Optional, Overrides::AllNatives,
        "Randomization Naturals FiniteSets RandomSubset k S T Cardinality RandomSetOfSubsets n \
         TestRandomSetOfSubsets i"),
    module!("TLCExt", Versioned, Overrides::AllNatives,
        "TLCExt TLC Integers AssertEq a b AssertError err exp e s key defaultVal Op val oldVal v \
         Trace CounterExample CE str expression bool closure var i"),
    module!("Json", Versioned, Overrides::AllNatives,
        "Json Sequences FiniteSets TLC F D d value absoluteFilename val"),
    module!("Toolbox", Optional, Overrides::Only(&[]), "Toolbox Naturals FiniteSets TLC f"),
    module!("Folds", Versioned, Overrides::Only(&[]), "Folds op base f choose S iter s x"),
    module!("Functions", Versioned,
        Overrides::Only(&["IsInjective", "AntiFunction", "FoldFunction", "FoldFunctionOnSet"]),
        "Functions Integers Folds Restrict f S x Test narrow wide Range g T e Inverse t s a b M op \
         base fun indices i"),
    module!("FiniteSetsExt", Versioned, Overrides::Only(&["Quantify", "kSubset", "FoldSet"]),
        "FiniteSetsExt Integers FiniteSets Folds Functions op base set x s y acc S A B P k Max Min \
         Choices Sets Ts f T"),
    module!("SequencesExt", Versioned,
        Overrides::Only(&[
            "SetToSeq", "SetToSeqs", "Contains", "LongestCommonPrefix", "FoldSeq", "FoldLeft",
            "FoldRight", "FoldLeftDomain", "FoldRightDomain", "ReplaceFirstSubSeq",
            "ReplaceAllSubSeqs", "IsPrefix", "SelectInSeq", "SelectInSubSeq", "SelectLastInSeq",
            "SelectLastInSubSeq", "RemoveFirst", "RemoveFirstMatch", "Suffixes", "AllSubSeqs",
        ]),
        "SequencesExt Sequences Naturals FiniteSets FiniteSetsExt Folds Functions Bags TLC s i x S f \
         D j op set n m Contains e Reverse Remove t old new seq Test I from to v Cons elt Front Last \
         l P prefix longest other a b base y seqs flatten Zip u last r suffix z match comp p q R T g"),
    module!("BagsExt", Versioned, Overrides::Only(&["FoldBag"]),
        "BagsExt Bags Integers Folds B x e op base f choose handle pow n S y"),
    module!("Bitwise", Versioned, Overrides::AllNatives, "Bitwise Integers And x y n m exp Or Xor a Not pos"),
    module!("Combinatorics", Versioned, Overrides::AllNatives, "Combinatorics Naturals factorial n choose k"),
    module!("DyadicRationals", Versioned, Overrides::AllNatives,
        "DyadicRationals p q d n m num den Reduce gcd r i Zero One Add Half"),
    module!("Relation", Versioned, Overrides::Only(&[]), "Relation Naturals FiniteSets R S x op p y z N n"),
    module!("Graphs", Versioned, Overrides::Only(&["SimplePath", "AreConnectedIn", "IsStronglyConnected"]),
        "Graphs Naturals Sequences FiniteSets SequencesExt Relation G node edge H e Path p i m n C N u r f U V S x y"),
    module!("UndirectedGraphs", Versioned, Overrides::AllNatives,
        "UndirectedGraphs G node edge e a b H Path p i base n choice E merge c m comp S s t"),
    module!("VectorClocks", Versioned, Overrides::AllNatives, ""),
    module!("Statistics", Versioned, Overrides::AllNatives, ""),
    module!("GraphViz", Versioned, Overrides::AllNatives, ""),
    module!("Quorum", Versioned),
    module!("SVG", Versioned, Overrides::AllNatives,
        "SVG Naturals Sequences Integers TLC FiniteSets r1 r2 k name attrs children innerText Line x1 y1 \
         x2 y2 Circle cx cy r Rect x y w h width height Text text Image href Group elem n m nodes edges \
         options f from to segment svg format charset openOptions"),
    module!("CSV", Versioned, Overrides::AllNatives,
        "CSV TLC Integers template val file record delim headers columns delimiter n"),
    module!("IOUtils", Versioned, Overrides::AllNatives,
        "IOUtils TLC Integers val compress compressed value dest options r exitValue stdout stderr \
         src command env parameters str i n width s acc z"),
    module!("_Possible", Optional),
    module!("HTML", Versioned, Overrides::Only(&[]),
        "HTML Sequences SequencesExt string args f str x separator header body name value type children \
         title id size text width height color events key file"),
    module!("ShiViz", Optional, Overrides::Only(&[]), "ShiViz Integers Json TLC Toolbox host i pc p Host clock n sum F G d Clock"),
    module!("DifferentialEquations", Optional, Overrides::Only(&[]),
        "DifferentialEquations Reals Sequences r a b s e df f d n k g gg Integrate D i"),
    module!("Apalache", Versioned, Overrides::Only(&[]), "Apalache Gen Guess Integers Sequences Skolem Expand Repeat"),
    module!("Variants", Versioned, Overrides::Only(&[]), "Variants UNIT Variant t"),
    module!("Option", Optional, Overrides::Only(&[]), "Option Apalache Variants Some None IsSome IsNone"),
    module!("TLAPS", Stub),
    module!("NaturalsInduction", Stub),
    module!("WellFoundedInduction", Stub),
    module!("FiniteSetTheorems", Stub),
    module!("FunctionTheorems", Stub),
    module!("SequenceTheorems", Stub),
    module!("BagsTheorems", Stub),
    module!("SequencesExtTheorems", Stub),
    module!("FiniteSetsExtTheorems", Stub),
    module!("FoldsTheorems", Stub),
    module!("GraphTheorems", Stub),
    module!("QuorumTheorems", Stub),
];

/// The modules that come with TLC itself, which finds them before any others of the class path.
pub(crate) const STANDARD: [&str; 12] = [
    "Naturals",
    "Integers",
    "Reals",
    "Sequences",
    "FiniteSets",
    "Bags",
    "RealTime",
    "Randomization",
    "TLC",
    "TLCExt",
    "Json",
    "Toolbox",
];

type Parsed = Result<Arc<ast::Module>, SyntaxError>;

/// The built-in modules, each parsed at most once.
#[derive(Clone, Debug)]
pub(crate) struct Library {
    parsed: Arc<[OnceLock<Parsed>]>,
}

impl Default for Library {
    fn default() -> Self {
        Self { parsed: MODULES.iter().map(|_| OnceLock::new()).collect() }
    }
}

impl Library {
    /// The row of the module with this name.
    pub fn find(name: &str) -> Option<usize> {
        MODULES.iter().position(|module| module.name == name)
    }

    /// The same in every load, so that parsed trees can be shared.
    pub fn file(row: usize) -> FileId {
        FileId(u32::MAX - row as u32)
    }

    pub fn parse(&self, row: usize) -> Parsed {
        let parse = || Ok(Arc::new(parse_file(MODULES[row].text, Self::file(row))?.main));
        self.parsed[row].get_or_init(parse).clone()
    }

    /// The first module that defines `name` for others to use.
    pub fn home_of(&self, name: &str) -> Option<&'static str> {
        let row = (0..MODULES.len()).find(|&row| self.has(row, |def| !def.local && def.name.text == name))?;
        Some(MODULES[row].name)
    }

    /// Whether the module in `row` has a definition of `name`.
    pub fn defines(&self, row: usize, name: &str) -> bool {
        self.has(row, |def| def.name.text == name)
    }

    fn has(&self, row: usize, test: impl Fn(&ast::Definition) -> bool) -> bool {
        self.parse(row).is_ok_and(|module| definitions(&module).any(test))
    }

    /// Whether a native operator could replace `def`, in a user's copy of the module in `row`.
    pub fn overrides(&self, row: usize, def: &ast::Definition) -> bool {
        let listed = match MODULES[row].overrides {
            Overrides::AllNatives => true,
            Overrides::Only(names) => names.contains(&def.name.text.as_str()),
        };
        let arities = |def: &ast::Definition| -> Vec<_> { def.params.iter().map(|p| p.arity).collect() };
        let same = |ours: &ast::Definition| {
            ours.name.text == def.name.text && is_native(ours) && arities(ours) == arities(def)
        };
        listed && self.has(row, same)
    }
}

fn definitions(module: &ast::Module) -> impl Iterator<Item = &ast::Definition> {
    module.units.iter().filter_map(|unit| match &unit.kind {
        UnitKind::Definition(definition) => Some(definition),
        _ => None,
    })
}

pub(crate) fn is_native(def: &ast::Definition) -> bool {
    let DefinitionBody::Operator(body) = &def.body else {
        return false;
    };
    matches!(&body.kind, ExprKind::Name(call) if call.name.text == "NATIVE")
}
