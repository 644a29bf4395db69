//! Making sure that the hosts see the same files and variables. Each tells the others what it has
//! read since it last did so, and they compare that with their own.

use super::{Team, append};
use crate::checkpoint::Fields;
use crate::inputs::Input;
use crate::{Error, Inputs, Refusal};

impl Team<'_> {
    /// Appends this host's news to a letter.
    pub(super) fn tell_inputs(&mut self, inputs: Option<&Inputs>, letter: &mut Vec<u8>) -> Result<(), Error> {
        refuse_unrepeatable(inputs)?;
        let (news, mut bytes) = (inputs.map(|inputs| inputs.after(self.inputs_told)).unwrap_or_default(), Vec::new());
        self.inputs_told += news.len();
        news.iter().for_each(|input| input.write(&mut bytes));
        append(letter, [bytes.len() as u64]);
        letter.extend(bytes);
        Ok(())
    }

    /// Compares the news of each host.
    pub(super) fn compare_inputs(&self, inputs: Option<&Inputs>, news: Vec<Vec<Input>>) -> Result<(), Error> {
        let (Some(own), seat) = (inputs, self.peers.seat) else {
            return Ok(());
        };
        for (host, theirs) in news.into_iter().enumerate().filter(|&(host, _)| host != seat.host) {
            let hosts = [host.min(seat.host), host.max(seat.host)].map(|index| index as u32);
            own.adopt(theirs).map_err(|input| Error::InputDiffers { input: input.into(), hosts })?;
        }
        refuse_unrepeatable(inputs)
    }
}

/// Reads what [`Team::tell_inputs`] wrote.
pub(super) fn read(fields: &mut Fields<'_>) -> Result<Vec<Input>, Refusal> {
    Input::read_all(fields.bytes()?)
}

fn refuse_unrepeatable(inputs: Option<&Inputs>) -> Result<(), Error> {
    inputs.and_then(Inputs::unrepeatable).map_or(Ok(()), |reason| Err(Error::Incomparable(reason.into())))
}
