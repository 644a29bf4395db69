//! From a fair component to a short behaviour that ends in it.

use super::Halt;
use super::components::Components;
use super::marks::Marks;
use super::product::{Arrow, Cursor, Pair, PairMap};

/// A step along a node's link. Link 0 stutters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Hop {
    pub node: u32,
    pub link: u32,
}

/// A behaviour: the prefix, and then the cycle, which is not empty, for ever.
#[derive(Clone)]
pub(super) struct Walk {
    pub prefix: Vec<Hop>,
    pub cycle: Vec<Hop>,
}

impl Walk {
    pub fn hops(&self) -> impl Iterator<Item = Hop> {
        self.prefix.iter().chain(&self.cycle).copied()
    }

    /// How many of its steps do not stutter.
    pub fn len(&self) -> usize {
        moving(&self.prefix).count() + moving(&self.cycle).count()
    }

    /// The same behaviour, stuttering only at its end if at all, and entering its cycle as early as
    /// possible.
    pub fn tidied(&self) -> Self {
        let mut prefix: Vec<_> = moving(&self.prefix).collect();
        let mut cycle: Vec<_> = moving(&self.cycle).collect();
        if cycle.is_empty() {
            cycle.push(self.cycle[0]);
        }
        let backwards = prefix.iter().rev().zip(cycle.iter().rev().cycle());
        let shared = backwards.take_while(|(early, late)| early == late).count();
        prefix.truncate(prefix.len() - shared);
        let turn = shared % cycle.len();
        cycle.rotate_right(turn);
        Self { prefix, cycle }
    }
}

fn moving(hops: &[Hop]) -> impl Iterator<Item = Hop> {
    hops.iter().copied().filter(|hop| hop.link != 0)
}

/// A pair that a breadth-first search has reached.
struct Visit {
    pair: Pair,
    /// The visit and the link that it was reached by. A start names itself.
    previous: u32,
    link: u32,
}

pub(super) struct Walker<'c, 'a, const N: usize> {
    components: &'c mut Components<'a, N>,
    visited: PairMap,
    visits: Vec<Visit>,
}

impl<'c, 'a, const N: usize> Walker<'c, 'a, N> {
    pub fn new(components: &'c mut Components<'a, N>) -> Self {
        Self { visited: PairMap::new(components.product.graph), components, visits: Vec::new() }
    }

    /// A shortest way into a fair component and a short cycle there, or a behaviour that ends in
    /// stuttering if that is no longer.
    pub fn walk(&mut self, starts: &[Pair]) -> Result<Walk, Halt> {
        let entered = |all: &Components<N>, arrow: &Arrow<N>| all.component(arrow.from).is_some();
        let way = self.shortest(starts, None, usize::MAX, entered)?;
        let (prefix, entry) = way.ok_or(Halt::Lost)?;
        let (prefix, cycle) = (hops(&prefix), self.cycle(entry.from)?);
        let walk = Walk { prefix, cycle };

        let stays =
            |all: &Components<N>, arrow: &Arrow<N>| arrow.link == 0 && all.product.accepts_stuttering(arrow.from);
        Ok(match self.shortest(starts, None, walk.len(), stays)? {
            Some((prefix, last)) => Walk { prefix: hops(&prefix), cycle: hops(&[last]) },
            None => walk,
        })
    }

    /// The shorter of two fair cycles, one of which begins with the shortest cycle of all.
    fn cycle(&mut self, home: Pair) -> Result<Vec<Hop>, Halt> {
        let component = self.components.component(home);
        let returns = |_: &Components<N>, arrow: &Arrow<N>| arrow.to == home && arrow.link != 0;
        let shortest = self.shortest(&[home], component, usize::MAX, returns)?;
        let mut best = hops(&self.complete(home, Vec::new())?);
        if let Some((mut way, last)) = shortest {
            way.push(last);
            let other = hops(&self.complete(home, way)?);
            best = std::cmp::min_by_key(best, other, |cycle| moving(cycle).count());
        }
        Ok(best)
    }

    /// Makes a cycle fair. It goes to the nearest arrow that meets an unmet condition until there is
    /// none, then home, and starts again if the way home has triggered more.
    fn complete(&mut self, home: Pair, mut cycle: Vec<Arrow<N>>) -> Result<Vec<Arrow<N>>, Halt> {
        let component = self.components.component(home);
        let mut marks = (cycle.iter()).fold(Marks::NONE, |marks, arrow| marks | arrow.marks);
        let mut at = home;
        loop {
            let unmet = marks.unmet(self.components.product.required);
            if unmet.is_empty() && at == home {
                return Ok(cycle);
            }
            let goal = |_: &Components<N>, arrow: &Arrow<N>| match unmet.is_empty() {
                true => arrow.to == home,
                false => arrow.marks.met.meets(unmet),
            };
            let way = self.shortest(&[at], component, usize::MAX, goal)?;
            let (way, last) = way.ok_or(Halt::Lost)?;
            for arrow in way.into_iter().chain([last]) {
                marks = marks | arrow.marks;
                cycle.push(arrow);
            }
            at = last.to;
        }
    }

    /// The nearest arrow that is a `goal`, after at most `most` steps, and the way to it. Stuttering
    /// costs nothing, so each level follows those arrows first.
    fn shortest(
        &mut self,
        starts: &[Pair],
        within: Option<u32>,
        most: usize,
        goal: impl Fn(&Components<N>, &Arrow<N>) -> bool,
    ) -> Result<Option<(Vec<Arrow<N>>, Arrow<N>)>, Halt> {
        for visit in self.visits.drain(..) {
            self.visited.set(visit.pair, 0);
        }
        for &start in starts {
            self.visit(start, self.visits.len(), 0);
        }
        let (mut level, mut arrows) = (0, Vec::new());
        for _ in 0..=most {
            let mut end = usize::MAX;
            for stuttering in [true, false] {
                let mut index = level;
                while index < self.visits.len().min(end) {
                    self.arrows(self.visits[index].pair, within, &mut arrows);
                    for arrow in arrows.iter().filter(|arrow| (arrow.link == 0) == stuttering) {
                        if goal(self.components, arrow) {
                            return Ok(Some((self.way_to(index, within)?, *arrow)));
                        }
                        self.visit(arrow.to, index, arrow.link);
                    }
                    index += 1;
                }
                end = index;
            }
            (self.components).poll(self.visited.bytes() + 2 * size_of_val(&self.visits[..]))?;
            level = end;
            if level == self.visits.len() {
                break;
            }
        }
        Ok(None)
    }

    fn visit(&mut self, pair: Pair, previous: usize, link: u32) {
        if self.visited.get(pair) == 0 {
            self.visited.set(pair, 1);
            self.visits.push(Visit { pair, previous: previous as u32, link });
        }
    }

    fn arrows(&mut self, from: Pair, within: Option<u32>, arrows: &mut Vec<Arrow<N>>) {
        arrows.clear();
        self.components.product.find(&mut Cursor::new(from), |arrow| {
            arrows.push(*arrow);
            false
        });
        if let Some(component) = within {
            arrows.retain(|arrow| self.components.allows(component, arrow));
        }
    }

    fn way_to(&mut self, mut index: usize, within: Option<u32>) -> Result<Vec<Arrow<N>>, Halt> {
        let (mut way, mut arrows) = (Vec::new(), Vec::new());
        while self.visits[index].previous as usize != index {
            let (to, link) = (self.visits[index].pair, self.visits[index].link);
            index = self.visits[index].previous as usize;
            self.arrows(self.visits[index].pair, within, &mut arrows);
            let taken = arrows.iter().find(|arrow| arrow.to == to && arrow.link == link);
            way.push(*taken.ok_or(Halt::Lost)?);
        }
        way.reverse();
        Ok(way)
    }
}

fn hops<const N: usize>(arrows: &[Arrow<N>]) -> Vec<Hop> {
    let hop = |arrow: &Arrow<N>| Hop { node: arrow.from.node, link: arrow.link };
    arrows.iter().map(hop).collect()
}
