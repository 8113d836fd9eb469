//! Text in the language of Graphviz, for the pictures of the other spielbaum crates.

/// `text` as it goes between quotes, with its lines centred.
pub fn escaped(text: &str) -> String {
    escaped_with(text, "\\n")
}

/// Like [`escaped`], with the lines set flush left.
pub fn escaped_left(text: &str) -> String {
    escaped_with(text, "\\l")
}

/// Graphviz reads backslash sequences and HTML entities inside quotes.
fn escaped_with(text: &str, line_end: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '"' => escaped += "\\\"",
            '\\' => escaped += "\\\\",
            '&' => escaped += "&amp;",
            '\n' => escaped += line_end,
            control if control.is_control() => escaped.push(' '),
            other => escaped.push(other),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_label_cannot_end_its_quotes() {
        let text = "a\"];\\N\n&lt;\0";
        assert_eq!(super::escaped(text), "a\\\"];\\\\N\\n&amp;lt; ");
        assert_eq!(super::escaped_left(text), "a\\\"];\\\\N\\l&amp;lt; ");
    }
}
