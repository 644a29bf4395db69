//! Stored states. A search numbers its states from 0 in the order in which it finds them.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use crate::checkpoint::format::Refusal;
use crate::encoding::{Decoder, check, write_number};
use crate::outcome::Error;
use crate::storage::scratch::{ScratchFile, ScratchLog};
use crate::system::{Fingerprint, Worker};

/// States go to the disk, and come back, about this many bytes at a time.
const BLOCK_BYTES: usize = 128 << 10;

/// Some states, end to end.
#[derive(Default)]
pub(crate) struct Block {
    /// A new state is appended here and then sealed.
    pub words: Vec<u64>,
    entries: Vec<Entry>,
}

/// A state's fingerprint, and the end of its words.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
struct Entry {
    fingerprint: u64,
    end: u32,
}

impl Block {
    pub fn seal(&mut self, fingerprint: Fingerprint) {
        let end = u32::try_from(self.words.len()).expect("the states of one round take less than 32 GiB");
        self.entries.push(Entry { fingerprint: fingerprint.0, end });
    }

    pub fn push(&mut self, (fingerprint, state): (Fingerprint, &[u64])) {
        self.words.extend_from_slice(state);
        self.seal(fingerprint);
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> (Fingerprint, &[u64]) {
        let start = index.checked_sub(1).map_or(0, |last| self.entries[last].end);
        let Entry { fingerprint, end } = self.entries[index];
        (Fingerprint(fingerprint), &self.words[start as usize..end as usize])
    }

    pub fn iter(&self) -> impl Iterator<Item = (Fingerprint, &[u64])> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Whether it is large enough to be handed on.
    pub fn is_full(&self) -> bool {
        self.bytes() >= BLOCK_BYTES
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..]) + size_of_val(&self.entries[..])
    }

    /// Moves the states to a block with no spare room, and keeps this one's memory.
    pub fn take(&mut self) -> Self {
        let taken = Self { words: self.words.clone(), entries: self.entries.clone() };
        self.clear();
        taken
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.entries.clear();
    }

    /// A copy of the states with these indices.
    pub fn part(&self, indices: Range<u64>) -> Self {
        let mut part: Self = indices.map(|index| self.get(index as usize)).collect();
        part.take()
    }

    /// Appends it as bytes that another process can read.
    pub fn export(&self, worker: &mut impl Worker, bytes: &mut Vec<u8>) {
        write_number(bytes, self.len() as u64);
        bytes.extend(self.iter().flat_map(|(fingerprint, _)| fingerprint.0.to_le_bytes()));
        worker.export(&mut self.iter().map(|(_, state)| state), bytes);
    }

    /// Reads one export, or any other bytes.
    pub fn import(worker: &mut impl Worker, bytes: &[u8]) -> Result<Self, Refusal> {
        let mut fields = Decoder(bytes);
        let fingerprints: Vec<_> = (0..fields.number()?).map(|_| fields.word()).collect::<Result<_, _>>()?;
        let (mut block, mut fingerprints, mut surplus) = (Self::default(), fingerprints.into_iter(), false);
        let sound = worker.import(fields.0, &mut |state| match fingerprints.next() {
            Some(fingerprint) => block.push((Fingerprint(fingerprint), state)),
            None => surplus = true,
        });
        check(sound && !surplus && fingerprints.len() == 0, "a state is malformed")?;
        Ok(block)
    }
}

impl<'a> FromIterator<(Fingerprint, &'a [u64])> for Block {
    fn from_iter<I: IntoIterator<Item = (Fingerprint, &'a [u64])>>(states: I) -> Self {
        let mut block = Self::default();
        states.into_iter().for_each(|state| block.push(state));
        block
    }
}

/// A block that is not empty, with the number of its first state.
type Numbered = (u64, Arc<Block>);

fn end((first, block): &Numbered) -> u64 {
    first + block.len() as u64
}

/// What a block takes, with an allowance for the allocator's rounding.
fn allocated_bytes(block: &Block) -> usize {
    block.bytes() + block.bytes() / 8 + 128
}

/// A block on the disk.
struct SpilledBlock {
    numbers: Range<u64>,
    offset: u64,
    words: usize,
}

/// States in order of their numbers, with gaps where other hosts hold them. The earlier ones may be
/// on the disk.
pub(crate) struct Queue {
    log: ScratchLog,
    on_disk: VecDeque<SpilledBlock>,
    /// Copies of some consecutive spilled blocks.
    loaded: VecDeque<Numbered>,
    /// The states after the spilled ones, and their memory.
    blocks: VecDeque<Numbered>,
    bytes: usize,
}

impl Queue {
    pub(super) fn new(disk: &Arc<ScratchFile>) -> Self {
        Self {
            log: ScratchLog::new(disk),
            on_disk: VecDeque::new(),
            loaded: VecDeque::new(),
            blocks: VecDeque::new(),
            bytes: 0,
        }
    }

    pub fn push(&mut self, first: u64, block: Arc<Block>) {
        if block.len() > 0 {
            self.bytes += allocated_bytes(&block);
            self.blocks.push_back((first, block));
        }
    }

    /// Frees the blocks whose states all come before `number`.
    pub fn release(&mut self, number: u64) {
        while self.on_disk.front().is_some_and(|spilled| spilled.numbers.end <= number) {
            self.on_disk.pop_front();
            let next = self.on_disk.front();
            (self.log).discard_before(next.map_or(self.log.len(), |spilled| spilled.offset));
        }
        while let Some(front) = self.blocks.front().filter(|front| end(front) <= number) {
            self.bytes -= allocated_bytes(&front.1);
            self.blocks.pop_front();
        }
    }

    /// The memory that [`Queue::spill`] frees.
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn index_bytes(&self) -> usize {
        self.on_disk.capacity() * size_of::<SpilledBlock>()
    }

    /// Moves all states to the disk.
    pub(super) fn spill(&mut self) -> Result<(), Error> {
        let mut gathered = Block::default();
        while let Some(next) = self.blocks.pop_front() {
            self.bytes -= allocated_bytes(&next.1);
            next.1.iter().for_each(|state| gathered.push(state));
            if gathered.is_full() || self.blocks.front().is_none_or(|after| after.0 != end(&next)) {
                self.on_disk.push_back(SpilledBlock {
                    numbers: end(&next) - gathered.len() as u64..end(&next),
                    offset: self.log.len(),
                    words: gathered.words.len(),
                });
                self.log.append(cast_slice(&gathered.entries))?;
                self.log.append(cast_slice(&gathered.words))?;
                gathered.clear();
            }
        }
        Ok(())
    }

    fn read(&self, spilled: &SpilledBlock) -> Result<Numbered, Error> {
        let mut block = Block {
            words: vec![0; spilled.words],
            entries: vec![Entry::zeroed(); (spilled.numbers.end - spilled.numbers.start) as usize],
        };
        let words_at = spilled.offset + size_of_val(&block.entries[..]) as u64;
        self.log.read(spilled.offset, cast_slice_mut(&mut block.entries))?;
        self.log.read(words_at, cast_slice_mut(&mut block.words))?;
        Ok((spilled.numbers.start, block.into()))
    }

    fn spilled_from(&self, number: u64) -> impl Iterator<Item = &SpilledBlock> {
        let earlier = self.on_disk.partition_point(|spilled| spilled.numbers.end <= number);
        self.on_disk.range(earlier..)
    }

    /// Has these states in memory for [`Queue::range`], in place of those loaded before.
    pub fn load(&mut self, numbers: Range<u64>) -> Result<(), Error> {
        if self.on_disk.is_empty() {
            self.loaded.clear();
            return Ok(());
        }
        let wanted = (self.spilled_from(numbers.start)).take_while(|spilled| spilled.numbers.start < numbers.end);
        let copy = |spilled: &SpilledBlock| {
            let held = self.loaded.iter().find(|held| held.0 == spilled.numbers.start);
            held.cloned().map_or_else(|| self.read(spilled), Ok)
        };
        self.loaded = wanted.map(copy).collect::<Result<_, _>>()?;
        Ok(())
    }

    pub(super) fn has_in_memory(&self, number: u64) -> bool {
        from(&self.blocks, number).next().is_some_and(|block| block.0 <= number)
    }

    /// The states with these numbers, which have been loaded.
    pub fn range(&self, numbers: Range<u64>) -> impl Iterator<Item = (Fingerprint, &[u64])> {
        let blocks = from(&self.loaded, numbers.start).chain(from(&self.blocks, numbers.start));
        let states = blocks.flat_map(move |(first, block)| {
            let skipped = numbers.start.saturating_sub(*first) as usize;
            (skipped..block.len()).map(|index| block.get(index))
        });
        states.take((numbers.end - numbers.start) as usize)
    }

    /// The blocks from the one that holds a state to the last, wherever they are.
    pub fn blocks_from(&self, number: u64) -> impl Iterator<Item = Result<Numbered, Error>> {
        let spilled = self.spilled_from(number).map(|spilled| self.read(spilled));
        spilled.chain(from(&self.blocks, number).cloned().map(Ok))
    }

    /// A copy of one state, if it is in the queue.
    pub fn get(&self, number: u64) -> Result<Option<(Fingerprint, Vec<u64>)>, Error> {
        let found = self.blocks_from(number).next().transpose()?;
        Ok(found.filter(|found| found.0 <= number).map(|(first, block)| {
            let (fingerprint, state) = block.get((number - first) as usize);
            (fingerprint, state.to_vec())
        }))
    }
}

/// The blocks that end after `number`.
fn from(blocks: &VecDeque<Numbered>, number: u64) -> impl Iterator<Item = &Numbered> {
    blocks.range(blocks.partition_point(|block| end(block) <= number)..)
}
