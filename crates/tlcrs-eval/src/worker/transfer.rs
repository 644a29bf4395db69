//! Stored states to and from bytes that another process can read.

use tlcrs_engine::Worker as _;
use tlcrs_value::{Exporter, Importer};

use super::Worker;

impl Worker<'_, '_> {
    pub(super) fn export_states(&mut self, states: &mut dyn Iterator<Item = &[u64]>, bytes: &mut Vec<u8>) {
        let (mut exporter, variables) = (Exporter::default(), self.machine.context.model.variables.len());
        for state in states {
            self.machine.load(state);
            for cell in &self.machine.state()[..variables] {
                exporter.write(cell.value().expect("a state of the model is complete"), bytes);
            }
        }
        self.clear();
    }

    /// Returns nothing if the bytes are malformed.
    pub(super) fn import_states(&mut self, bytes: &[u8], take: &mut dyn FnMut(&[u64])) -> Option<()> {
        let variables = self.machine.context.model.variables.len();
        let (mut importer, mut stored) = (Importer::new(bytes, self.machine.heap), Vec::new());
        while variables > 0 && !importer.is_done() {
            for variable in 0..variables {
                self.machine.state_mut()[variable] = importer.read(&mut self.machine.arena)?.into();
            }
            stored.clear();
            self.generator.keeper.encode(&mut self.machine, &mut stored);
            take(&stored);
        }
        importer.is_done().then_some(())
    }
}
