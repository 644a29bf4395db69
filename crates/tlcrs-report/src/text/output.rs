//! Where the text of a check goes.

/// TLC's numbers for its messages. Editors look them up in a table, so none may be invented.
#[derive(Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is the code of the message that its name says")]
pub enum Code {
    General = 1000,
    InitialStateError = 2102,
    NestedExpressions = 2103,
    AssumptionFalse = 2104,
    AssumptionError = 2105,
    InvariantViolatedInitially = 2107,
    PropertyViolatedInitially = 2108,
    IncompleteStep = 2109,
    InvariantViolated = 2110,
    InvariantError = 2111,
    ActionPropertyViolated = 2112,
    ActionPropertyError = 2113,
    Deadlock = 2114,
    LivenessViolated = 2116,
    BehaviourSoFar = 2121,
    BackToState = 2122,
    AssertFailed = 2132,
    Starting = 2185,
    Finished = 2186,
    SearchMode = 2187,
    SimulationMode = 2188,
    InitialStart = 2189,
    InitialDone = 2190,
    InitialDoneWithDuplicates = 2191,
    LivenessStart = 2192,
    Success = 2193,
    Depth = 2194,
    CheckpointStart = 2195,
    CheckpointEnd = 2196,
    RecoveryStart = 2197,
    RecoveryEnd = 2198,
    Counts = 2199,
    Progress = 2200,
    CoverageStart = 2201,
    CoverageEnd = 2202,
    SimulationProgress = 2209,
    SimulationCounts = 2210,
    LivenessBranches = 2212,
    State = 2217,
    Stuttering = 2218,
    ParsingEnd = 2219,
    ParsingStart = 2220,
    CoverageExpression = 2221,
    Version = 2262,
    CounterExample = 2264,
    LivenessEnd = 2267,
    OutDegree = 2268,
    InitialProgress = 2269,
    Postcondition = 2404,
    CoverageAction = 2772,
    CoverageInit = 2773,
    CoverageInvariant = 2774,
    CoverageConstraint = 2778,
    CoverageVariable = 2779,
    ParsingFailed = 3002,
    ConfigSyntax = 5002,
}

/// Takes TLC's messages. The program's console is one.
pub trait Output {
    /// A message about the course of the run.
    fn info(&self, code: Code, text: &str);
    /// An error message.
    fn error(&self, code: Code, text: &str);
    /// A warning.
    fn warning(&self, code: Code, text: &str);
    /// Text about a warning that TLC does not write, and so is kept off stdout. It is hidden if warnings are.
    fn aside(&self, text: &str);
    /// A state of a trace.
    fn state(&self, code: Code, text: &str);
    /// Text that has no code: the parser's, and the spec's own.
    fn line(&self, text: &str);
    /// Text that TLC does not write, and so is kept off stdout.
    fn stderr(&self, text: &str);
    /// Whether each message is framed with its code, for a program to read.
    fn is_framed(&self) -> bool;
    /// Whether messages may have colour.
    fn has_colour(&self) -> bool;
    /// Whether a person reads the messages as they come, and no script that looks for TLC's words.
    fn is_terminal(&self) -> bool;
    /// Whether a person reads stderr between the messages.
    fn shows_both_streams(&self) -> bool;
}
