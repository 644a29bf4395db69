//! What the name of a definition says of its purpose.

/// The words of a name in lower case: `MCType_OKInv` has `mc`, `type`, `ok` and `inv`.
pub(super) fn words(name: &str) -> Vec<String> {
    let (mut words, mut previous) = (Vec::<String>::new(), '_');
    for (letter, next) in name.chars().zip(name.chars().skip(1).chain(['_'])) {
        let begins_word = letter.is_uppercase() && (previous.is_lowercase() || next.is_lowercase());
        match words.last_mut() {
            _ if !letter.is_alphabetic() => {}
            Some(word) if previous.is_alphabetic() && !begins_word => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
        previous = letter;
    }
    words
}

/// Whether a name has a word such as `Init` or `Initially`.
pub(super) fn says_initial(name: &str) -> bool {
    let is_initial = |word: &String| ["init", "initial", "initially", "initialization"].contains(&word.as_str());
    // Most names can be dismissed without taking them apart.
    (name.contains("nit") || name.contains("NIT")) && words(name).iter().any(is_initial)
}
