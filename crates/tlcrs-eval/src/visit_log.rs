//! What instrumented code records as it runs: how often each of some formulas held, and which of them
//! the walker is inside. Code is instrumented only if its context has [`Sites`], so other code pays nothing.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use ahash::AHashMap;
use tlcrs_model::Span;
use tlcrs_value::Datum;

/// The expressions to instrument, numbered from 0.
#[derive(Default)]
pub struct Sites {
    numbers: AHashMap<Span, u32>,
    sites: Vec<Site>,
}

/// One of the [`Sites`].
#[derive(Default)]
pub struct Site {
    /// For a call, how many arguments a visit shows.
    pub arguments: usize,
    /// The bound variables that a visit shows.
    pub names: Vec<String>,
    compiled: AtomicBool,
}

impl Sites {
    /// Adds an expression unless it is there already, and returns its number and its entry.
    pub fn add(&mut self, span: Span) -> (u32, &mut Site) {
        let number = *self.numbers.entry(span).or_insert(self.sites.len() as u32);
        self.sites.resize_with(self.numbers.len(), Site::default);
        (number, &mut self.sites[number as usize])
    }

    /// Whether some code has this site. A formula that no node of the IR stands for has none, and so no tally.
    pub fn is_compiled(&self, number: u32) -> bool {
        self.sites[number as usize].compiled.load(Relaxed)
    }

    pub(crate) fn compile(&self, span: Span) -> Option<(u32, &Site)> {
        let number = *self.numbers.get(&span)?;
        let site = &self.sites[number as usize];
        site.compiled.store(true, Relaxed);
        Some((number, site))
    }
}

/// How a site's evaluations ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// With any value but FALSE, or for an action with at least one way through it.
    pub held: u64,
    /// With FALSE, or with no way through.
    pub failed: u64,
}

impl Tally {
    /// How often it was evaluated.
    pub fn total(self) -> u64 {
        self.held + self.failed
    }
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.held += other.held;
        self.failed += other.failed;
    }
}

/// One machine's record.
#[derive(Default)]
pub struct VisitLog {
    /// By the numbers of the sites. Those past its end have not been evaluated.
    pub tallies: Vec<Tally>,
    /// The sites that the walker has entered on its way to where it is, in that order.
    pub path: Vec<Visit>,
    /// Whether visits show their values, which takes time.
    pub shows_values: bool,
}

/// The walker's passage through a site.
pub struct Visit {
    /// The site's number.
    pub site: u32,
    /// The [arguments](Site::arguments), apart from any that has no value yet.
    pub arguments: Vec<Option<Datum>>,
    /// Those of the [names](Site::names) that the site reads, with their values.
    pub names: Vec<(String, Datum)>,
    pub(crate) held: bool,
}

impl VisitLog {
    #[inline]
    pub(crate) fn count(&mut self, site: u32, held: bool) {
        if self.tallies.len() <= site as usize {
            self.tallies.resize(site as usize + 1, Tally::default());
        }
        self.tallies[site as usize] += Tally { held: held.into(), failed: (!held).into() };
    }
}
