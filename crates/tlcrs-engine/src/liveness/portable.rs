//! The nodes and labels of a graph as bytes, for a checkpoint or for another host.

use crate::checkpoint::format::Refusal;
use crate::encoding::{Decoder, check, write_number};
use crate::liveness::graph::{Fragment, Labels, Link};

/// For the state labels and then for the step labels: what each of the writer's is called here.
pub(crate) type Numbering = [Vec<u32>; 2];

impl Labels {
    /// Appends the labels from number `first` on, and says how many there are in all.
    pub fn write(&self, first: usize, bytes: &mut Vec<u8>) -> usize {
        let all = self.all();
        write_number(bytes, self.predicates.into());
        write_number(bytes, (all.len() - first) as u64);
        bytes.extend(all[first..].iter().flatten().flat_map(|word| word.to_le_bytes()));
        all.len()
    }

    /// Takes in what [`Labels::write`] wrote, and appends each label's number.
    pub fn read(&self, fields: &mut Decoder<'_>, numbers: &mut Vec<u32>) -> Result<(), Refusal> {
        if fields.number()? != self.predicates.into() {
            return Err(Refusal::Changed("the way in which the properties are checked".into()));
        }
        // Without predicates there is one label, which takes no bytes.
        for _ in 0..fields.below(fields.0.len() as u64 + 2)? {
            let label: Vec<_> = (0..self.words()).map(|_| fields.word()).collect::<Result<_, _>>()?;
            numbers.push(self.number(&label));
        }
        Ok(())
    }
}

pub(crate) fn write_node(label: u32, links: &[Link], bytes: &mut Vec<u8>) {
    write_number(bytes, label.into());
    write_number(bytes, links.len() as u64);
    for link in links {
        // A link to nowhere becomes zero.
        write_number(bytes, link.target.wrapping_add(1).into());
        write_number(bytes, link.label.into());
    }
}

impl Fragment {
    /// Reads the rest of `fields` as the nodes from `first` on, in a graph of so many states.
    pub fn read(fields: &mut Decoder<'_>, first: u64, states: u64, numbering: &Numbering) -> Result<Self, Refusal> {
        let label =
            |fields: &mut Decoder<'_>, numbers: &[u32]| Ok(numbers[fields.below(numbers.len() as u64)? as usize]);
        let (mut fragment, mut links) = (Self::default(), Vec::new());
        while !fields.is_empty() {
            let own = label(fields, &numbering[0])?;
            links.clear();
            for _ in 0..fields.number()? {
                let target = (fields.below(states + 1)? as u32).wrapping_sub(1);
                links.push(Link { target, label: label(fields, &numbering[1])? });
            }
            let node = first + fragment.len() as u64;
            check(links.first().is_some_and(|link| u64::from(link.target) == node), "a node cannot stutter")?;
            fragment.push(own, &links);
        }
        Ok(fragment)
    }
}
