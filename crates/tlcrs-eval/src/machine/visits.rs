//! Keeps the [visit log](crate::VisitLog) while the walker goes through instrumented code.

use tlcrs_library::{HostExt, Res};
use tlcrs_value::{Datum, Frame, Value};

use super::core::{Code, Machine};
use crate::shape::Traced;
use crate::visit_log::Visit;

/// The search may never compute all of an argument, so the work of showing one is bounded.
const FUEL_FOR_A_VALUE: u64 = 2_000_000;

impl<'p: 'v, 'v> Machine<'p, 'v> {
    /// Has `walk` go through a site. That gets the frame in which to run [`Traced::passed`] after it.
    #[cold]
    pub(super) fn visit(
        &mut self,
        traced: &Traced<'p, Code<'p>>,
        frame: Frame<'v>,
        walk: impl FnOnce(&mut Self, Frame<'v>) -> Res<bool>,
    ) -> Res<bool> {
        let mut visit = Visit { site: traced.site, arguments: Vec::new(), names: Vec::new(), held: false };
        if self.visit_log.shows_values {
            for argument in traced.arguments {
                visit.arguments.push(argument.and_then(|code| self.shown(|machine| machine.eval(&code, frame))));
            }
            for &(name, slot) in traced.names {
                let value = self.shown(|machine| machine.force(frame.get(&machine.arena, slot)));
                visit.names.extend(value.map(|value| (name.to_owned(), value)));
            }
        }
        let place = Frame::new(&mut self.arena, 1, &[Value::count(self.visit_log.path.len())]);
        self.visit_log.path.push(visit);
        let walked = walk(self, place);
        let held = self.visit_log.path.pop().is_some_and(|visit| visit.held);
        if held || walked.is_ok() {
            self.visit_log.count(traced.site, held);
        }
        walked
    }

    /// Notes that the walker has come through the visit whose place is in this frame.
    pub(crate) fn pass_site(&mut self, place: Frame<'v>) {
        let place = place.get(&self.arena, 0).as_int().expect("a place is a number");
        self.visit_log.path[place as usize].held = true;
    }

    fn shown(&mut self, value: impl FnOnce(&mut Self) -> Res<Value<'v>>) -> Option<Datum> {
        let value = self.with_fuel(FUEL_FOR_A_VALUE, |m| value(m).and_then(|value| m.printable(value)));
        value.ok().map(Datum::of)
    }
}
