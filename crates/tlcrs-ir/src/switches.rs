//! The optimisations, each with the name by which `--no-opt=NAME` turns it off.

bitflags::bitflags! {
    /// A set of optimisations. None of them changes a value or a count of states. Some bear on errors: an
    /// inlined call does not count towards the recursion limit, and shared fairness and walked labels evaluate
    /// less of a temporal formula's actions.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Optimisations: u64 {
        /// The pass that replaces a call by the body of its function.
        const INLINE = 1;
        /// The pass that moves primes down to the variables.
        const PRIMES = 1 << 1;
        /// The pass that evaluates what reads nothing.
        const FOLD = 1 << 2;
        /// The pass that spells out quantifiers over small constant sets.
        const UNROLL = 1 << 3;
        /// The pass that lets a loop skip the elements which fail its first tests.
        const LOOP_FILTER = 1 << 4;
        /// Quicker nodes and closures for common operands.
        const SPECIALISE = 1 << 5;
        /// A successor as edits of its parent, which are hashed and not carried out.
        const EDITS = 1 << 6;
        /// The parts that many states share are stored once.
        const INTERN = 1 << 7;
        /// An invariant or a constraint is not checked after a step that changes nothing which it reads.
        const SKIP_UNAFFECTED = 1 << 8;
        /// Memos that compute the same share their results, wherever they are written.
        const COMMON_SUBEXPRESSIONS = 1 << 9;
        /// The pass that takes out of a loop what is the same in each of its rounds.
        const HOIST = 1 << 10;
        /// The cache of interned values' images under the permutations of a SYMMETRY set.
        const IMAGES = 1 << 11;
        /// A data file is parsed once, unless the spec may change files.
        const PARSED_FILES = 1 << 12;
        /// Under a SYMMETRY set, a VIEW of variables is hashed without finding the state's least image.
        const VIEWS = 1 << 13;
        /// After a step that adds to a collection, an invariant looks at the new items only.
        const INCREMENTS = 1 << 14;
        /// A collection that a long fold or a deep recursion grows is put together once, at the end.
        const GATHER = 1 << 15;
        /// Whether a fair action is enabled follows from the successors that the search makes anyway.
        const SHARED_FAIRNESS = 1 << 16;
        /// Which steps are `<<A>>_v` steps follows from one walk of `A` for each state.
        const WALKED_LABELS = 1 << 17;
        /// The cache of costly expressions.
        const MEMO = 1 << 18;
        /// The cache of membership in symbolic sets.
        const MEMBERSHIP = 1 << 19;
        /// The cache of the guards that open actions.
        const GUARDS = 1 << 20;
        /// The cache of actions' successors.
        const SUCCESSORS = 1 << 21;
        /// The same for each disjunct, arm or witness of an action that reads too much.
        const SUCCESSOR_PARTS = 1 << 22;
        /// The cache of what action properties, action constraints and fairness say of a step.
        const TRANSITION_CHECKS = 1 << 23;
        /// The cache of values that the constraints accept.
        const CONSTRAINTS = 1 << 24;
        /// The cache of the invariants' conjuncts that one process's entries show to hold.
        const INVARIANT_GROUPS = 1 << 25;
        /// A type invariant is not checked after a cached step that has kept it before.
        const SAFE_STEPS = 1 << 26;
        /// The cache of a value's hashes under the permutations of a SYMMETRY set.
        const ORBITS = 1 << 27;
        /// The cache of sets' elements, by which a key leaves out those that cannot matter.
        const ELEMENTS = 1 << 28;
        /// The cache of sets of records, indexed by a field that loops compare.
        const INDEXES = 1 << 29;
        /// The key of a step that appends to a sequence holds only its length.
        const APPENDS = 1 << 30;
        /// The key of a step that uses a few entries of a bag holds only those.
        const BAGS = 1 << 31;
        /// The cache of states outside the constraints in which the invariants hold.
        const REJECTED = 1 << 32;
    }
}

impl Optimisations {
    /// Those that take two things to be the same if 64 bits of their hashes are. They are the flags from
    /// `SHARED_FAIRNESS` on, so a new cache goes at the end of the list and a new pass before that one.
    pub const HASHED: Self = Self::from_bits_retain(Self::all().bits() & !(Self::SHARED_FAIRNESS.bits() - 1));

    /// The name of each one in the set, as in `loop-filter`.
    pub fn names(self) -> impl Iterator<Item = (String, Self)> {
        self.iter_names().map(|(name, one)| (name.to_lowercase().replace('_', "-"), one))
    }
}
