//! From the grammar's pairs to the tree of a config.

use std::collections::HashSet;

use super::{Binding, Config, Entry, Value, ValueKind};
use crate::ast::Ident;
use crate::build::unescape;
use crate::grammar::{Pair, Pairs, Result, Rule, Source, next, next_if, too_deep};
use crate::{MAX_NESTING, SyntaxError};

pub(crate) fn build(source: Source, whole: Pair) -> Result<Config> {
    let mut config = Config { span: source.span(&whole), ..Config::default() };
    extend(&mut config, source, whole)?;
    Ok(config)
}

/// Adds the sections and entries of a part of a config.
pub(crate) fn extend(config: &mut Config, source: Source, part: Pair) -> Result<()> {
    for section in part.into_inner() {
        if section.as_rule() == Rule::entry {
            config.constants.push(entry(source, section)?);
            continue;
        }
        let mut parts = section.into_inner();
        let keyword = next(&mut parts);
        match keyword.as_rule() {
            Rule::constants_keyword => {
                for part in parts {
                    config.constants.push(entry(source, part)?);
                }
            }
            Rule::list_keyword => {
                list(config, keyword.as_str()).extend(parts.map(|name| source.ident(&name)));
            }
            _ => set_once(config, source.ident(&keyword), source.ident(&next(&mut parts)))?,
        }
    }
    Ok(())
}

fn list<'c>(config: &'c mut Config, keyword: &str) -> &'c mut Vec<Ident> {
    match keyword.trim_end_matches('S') {
        "INVARIANT" => &mut config.invariants,
        "CONSTRAINT" => &mut config.constraints,
        "ACTION_CONSTRAINT" => &mut config.action_constraints,
        "POSTCONDITION" => &mut config.postconditions,
        "_POSSIBLE" => &mut config.possible,
        _ => &mut config.properties,
    }
}

fn set_once(config: &mut Config, keyword: Ident, name: Ident) -> Result<()> {
    let repeated = match keyword.text.as_str() {
        "SPECIFICATION" => config.specification.replace(name).is_some(),
        "INIT" => config.init.replace(name).is_some(),
        "NEXT" => config.next.replace(name).is_some(),
        "VIEW" => config.view.replace(name).is_some(),
        "SYMMETRY" => config.symmetry.replace(name).is_some(),
        "ALIAS" => config.alias.replace(name).is_some(),
        "_PERIODIC" => config.periodic.replace(name).is_some(),
        "_RL_REWARD" => config.rl_reward.replace(name).is_some(),
        _ => {
            let not_boolean = || SyntaxError::new(name.span, "CHECK_DEADLOCK takes TRUE or FALSE");
            config.check_deadlock.replace(boolean(&name.text).ok_or_else(not_boolean)?).is_some()
        }
    };
    if repeated {
        return Err(SyntaxError::new(keyword.span, format!("{} is given twice", keyword.text)));
    }
    Ok(())
}

fn boolean(word: &str) -> Option<bool> {
    matches!(word, "TRUE" | "FALSE").then(|| word == "TRUE")
}

fn entry(source: Source, pair: Pair) -> Result<Entry> {
    let mut parts = pair.into_inner();
    let name = source.ident(&next(&mut parts));
    let args = match next_if(&mut parts, Rule::entry_arguments) {
        Some(arguments) => values(source, arguments.into_inner(), 0)?,
        None => Vec::new(),
    };
    let module = next_if(&mut parts, Rule::field).map(|module| source.ident(&module));
    let right = next(&mut parts);
    let span = name.span.to(source.span(&right));
    let binding = match right.as_rule() {
        Rule::entry_name if !args.is_empty() => {
            let message = "`<-` replaces a whole operator, so its left side takes no arguments";
            return Err(SyntaxError::new(span, message));
        }
        Rule::entry_name => Binding::Definition(source.ident(&right)),
        _ => Binding::Value(value(source, right, 0)?),
    };
    Ok(Entry { name, args, module, binding, span })
}

fn values(source: Source, pairs: Pairs, depth: usize) -> Result<Vec<Value>> {
    pairs.map(|pair| value(source, pair, depth)).collect()
}

fn value(source: Source, pair: Pair, depth: usize) -> Result<Value> {
    let (span, text, rule) = (source.span(&pair), pair.as_str(), pair.as_rule());
    if depth >= MAX_NESTING {
        return Err(too_deep(source.token_at(span.start)));
    }
    let mut parts = pair.into_inner();
    let kind = match rule {
        Rule::string => ValueKind::String(unescape(text, span)?),
        Rule::integers => {
            let first = integer(source, &next(&mut parts))?;
            match parts.next() {
                Some(last) => ValueKind::Range(first, integer(source, &last)?),
                None => ValueKind::Integer(first),
            }
        }
        Rule::set_value => ValueKind::Set(values(source, parts, depth + 1)?),
        Rule::tuple_value => ValueKind::Tuple(values(source, parts, depth + 1)?),
        Rule::record_value => ValueKind::Record(fields(source, parts, depth + 1)?),
        _ => boolean(text).map_or_else(|| ValueKind::ModelValue(text.to_owned()), ValueKind::Boolean),
    };
    Ok(Value { kind, span })
}

fn integer(source: Source, pair: &Pair) -> Result<i64> {
    let too_large = |_| SyntaxError::new(source.span(pair), "this integer does not fit in 64 bits");
    pair.as_str().parse().map_err(too_large)
}

fn fields(source: Source, mut parts: Pairs, depth: usize) -> Result<Vec<(Ident, Value)>> {
    let mut seen = HashSet::new();
    let mut fields = Vec::new();
    while let Some((field, content)) = parts.next().zip(parts.nth(1)) {
        if !seen.insert(field.as_str()) {
            let message = format!("the field `{}` is given twice", field.as_str());
            return Err(SyntaxError::new(source.span(&field), message));
        }
        fields.push((source.ident(&field), value(source, content, depth)?));
    }
    Ok(fields)
}
