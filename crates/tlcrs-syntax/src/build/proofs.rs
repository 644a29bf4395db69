//! Theorems. Their proofs are checked for form, and dropped.

use super::Builder;
use crate::ast::{AssumeProve, Hypothesis, NewKind, Statement, UnitKind};
use crate::grammar::{Pair, Result, Rule, next, next_if, too_deep};
use crate::{MAX_NESTING, Span, SyntaxError};

impl<'t> Builder<'t> {
    pub(super) fn theorem(&mut self, pair: Pair<'t>) -> Result<(Span, UnitKind)> {
        let mut parts = pair.into_inner();
        let name = self.given_name(&mut parts);
        let body = self.statement(next(&mut parts))?;
        self.check_proof(next(&mut parts))?;
        let span = match &body {
            Statement::Expr(expr) => expr.span,
            Statement::AssumeProve(claim) => claim.span,
        };
        Ok((span, UnitKind::Theorem { name, body }))
    }

    fn statement(&mut self, pair: Pair<'t>) -> Result<Statement> {
        if pair.as_rule() == Rule::expr {
            return self.expression(pair).map(Statement::Expr);
        }
        self.nested(self.span(&pair), |this| this.assume_prove(pair)).map(Statement::AssumeProve)
    }

    fn assume_prove(&mut self, pair: Pair<'t>) -> Result<AssumeProve> {
        let start = self.span(&pair);
        let mut parts = pair.into_inner();
        let label = self.given_name(&mut parts);
        next_if(&mut parts, Rule::label_mark);
        let goal = next(&mut parts.by_ref().rev());
        let hypotheses = parts.map(|part| self.hypothesis(part)).collect::<Result<_>>()?;
        let goal = self.expression(goal)?;
        Ok(AssumeProve { label, hypotheses, span: start.to(goal.span), goal })
    }

    fn hypothesis(&mut self, pair: Pair<'t>) -> Result<Hypothesis> {
        if pair.as_rule() != Rule::new {
            return self.statement(pair).map(Hypothesis::Statement);
        }
        let mut parts = pair.into_inner();
        let kind = match next_if(&mut parts, Rule::new_kind).map(|word| word.as_str()) {
            Some("VARIABLE") => NewKind::Variable,
            Some("STATE") => NewKind::State,
            Some("ACTION") => NewKind::Action,
            Some("TEMPORAL") => NewKind::Temporal,
            _ => NewKind::Constant,
        };
        let decl = self.op_decl(next(&mut parts));
        let set = parts.next().map(|set| self.expression(set)).transpose()?;
        Ok(Hypothesis::New { kind, decl, set })
    }

    /// Looks for faults in the formulas and definitions of a step, a BY, a USE or a HIDE.
    pub(super) fn check_dropped(&mut self, pair: Pair<'t>) -> Result<()> {
        pair.into_inner().try_for_each(|part| match part.as_rule() {
            Rule::expr | Rule::assume_prove => self.statement(part).map(drop),
            Rule::definition | Rule::instance => self.unit(part).map(drop),
            Rule::use_or_hide => self.check_dropped(part),
            _ => Ok(()),
        })
    }

    fn check_proof(&mut self, proof: Pair<'t>) -> Result<()> {
        let mut outline = Outline { levels: Vec::new(), last: Last::Claim };
        let mut at = self.span(&proof);
        for part in proof.into_inner() {
            at.start = self.span(&part).start;
            let fault = |message| SyntaxError::new(self.source.token_at(at.start), message);
            match part.as_rule() {
                Rule::proof_word => outline.start_proof(Last::ProofWord).map_err(fault)?,
                Rule::leaf_proof => outline.start_proof(Last::Proved).map_err(fault)?,
                _ => outline.step(&part).map_err(fault)?,
            }
            if outline.levels.len() > MAX_NESTING {
                return Err(too_deep(self.source.token_at(at.start)));
            }
            self.check_dropped(part)?;
        }
        if outline.last == Last::ProofWord || outline.levels.iter().any(|level| !level.has_qed) {
            let message = "the proof stops here, before its QED step";
            return Err(SyntaxError::new(self.source.token_at(at.start), message));
        }
        Ok(())
    }
}

/// The proofs that enclose the current step, outermost first.
struct Outline {
    levels: Vec<Level>,
    last: Last,
}

struct Level {
    number: u64,
    has_qed: bool,
}

/// What came last in a proof.
#[derive(PartialEq)]
enum Last {
    /// A theorem or a step, which a proof may follow.
    Claim,
    ProofWord,
    Proved,
}

type Fits = std::result::Result<(), &'static str>;

impl Outline {
    fn start_proof(&mut self, start: Last) -> Fits {
        match std::mem::replace(&mut self.last, start) {
            Last::Proved => Err("this is a second proof of the same step"),
            _ => Ok(()),
        }
    }

    fn step(&mut self, step: &Pair) -> Fits {
        let mut parts = step.clone().into_inner();
        let mark = next(&mut parts).as_str();
        let written = mark[1..].split('>').next().unwrap_or_default();
        let number = written.parse::<u64>().ok();
        let least_deeper = self.levels.last().map_or(0, |level| level.number.saturating_add(1));
        let opens = written == "+"
            || self.levels.is_empty()
            || self.last == Last::ProofWord
            || number.is_some_and(|number| number >= least_deeper);
        if opens {
            self.start_proof(Last::Claim)?;
            self.levels.push(Level { number: number.unwrap_or(least_deeper), has_qed: false });
        }
        while self.levels.pop_if(|level| level.has_qed).is_some() {}
        let level = self.levels.last_mut().ok_or("this step comes after the proof's last QED")?;
        if number.is_some_and(|number| number != level.number) {
            return Err("this step's level is not that of the proof that still needs its QED");
        }
        level.has_qed = next_if(&mut parts, Rule::qed).is_some();
        self.last = Last::Claim;
        Ok(())
    }
}
