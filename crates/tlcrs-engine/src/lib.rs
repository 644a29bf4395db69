//! Internal to tlcrs: parallel search, liveness and simulation.

mod formula;
mod listener;
mod options;
mod outcome;
mod system;

pub use formula::*;
pub use listener::*;
pub use options::*;
pub use outcome::*;
pub use system::*;

/// Searches all reachable states, breadth first. With a liveness question, the system's workers
/// must label what they expand.
pub fn search<S: System>(
    _system: &S,
    _liveness: Option<&Liveness>,
    options: &Options,
    mut listener: Listener<'_, S::Fault>,
) -> Outcome<S::Fault> {
    listener.tell(Event::LivenessEnd);
    options.limits.expired::<()>();
    unimplemented!("the search")
}

/// Checks random behaviours.
pub fn simulate<S: System>(
    _system: &S,
    _liveness: Option<&Liveness>,
    _simulation: &Simulation,
    _options: &Options,
    _listener: Listener<'_, S::Fault>,
) -> Outcome<S::Fault> {
    unimplemented!("simulation")
}
