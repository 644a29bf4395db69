//! Making sure that the hosts see the same files and variables. Each tells the others what it has
//! read since it last did so, and they compare that with their own.

use crate::encoding::write_bytes;
use crate::inputs::{Input, Inputs};
use crate::outcome::Error;
use crate::storage::partition::Rank;

#[derive(Default)]
pub(super) struct InputExchange {
    /// How many of this host's inputs it has sent.
    sent: usize,
}

impl InputExchange {
    /// The inputs that have not been sent yet, after their length in bytes.
    pub fn message(&mut self, inputs: Option<&Inputs>) -> Result<Vec<u8>, Error> {
        refuse_unrepeatable(inputs)?;
        let (mut bytes, mut message) = (Vec::new(), Vec::new());
        for input in inputs.map(|inputs| inputs.after(self.sent)).unwrap_or_default() {
            input.write(&mut bytes);
            self.sent += 1;
        }
        write_bytes(&mut message, &bytes);
        Ok(message)
    }
}

/// Compares what each host has sent with what this one has read, or would read.
pub(super) fn compare_inputs(rank: Rank, inputs: Option<&Inputs>, sent: Vec<Vec<Input>>) -> Result<(), Error> {
    let Some(own) = inputs else { return Ok(()) };
    for (host, theirs) in sent.into_iter().enumerate().filter(|&(host, _)| host != rank.host) {
        let hosts = [host.min(rank.host), host.max(rank.host)].map(|index| index as u32);
        own.adopt(theirs).map_err(|input| Error::InputDiffers { input: input.into(), hosts })?;
    }
    refuse_unrepeatable(inputs)
}

fn refuse_unrepeatable(inputs: Option<&Inputs>) -> Result<(), Error> {
    inputs.and_then(Inputs::unrepeatable).map_or(Ok(()), |reason| Err(Error::Incomparable(reason.into())))
}
