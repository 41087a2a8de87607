//! Makes a stranger's text safe to show: one line, nothing invisible, nothing that steers a terminal.

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

/// The longest player name, in characters.
pub const MAX_NAME_CHARS: usize = 24;
/// The longest chat line, server name or reason for a disconnect, in characters.
pub const MAX_LINE_CHARS: usize = 240;

/// `text` as one visible line of at most `max_chars` characters.
pub fn clean(text: &str, max_chars: usize) -> String {
    let visible: String = text.chars().filter(|&c| c.is_whitespace() || !is_unseen(c)).collect();
    let line = visible.split_whitespace().collect::<Vec<_>>().join(" ");
    line.nfc().take(max_chars).collect::<String>().trim_end().to_owned()
}

/// What two cleaned names share if they differ only in letter case or in the style of their letters.
pub fn likeness(name: &str) -> String {
    name.nfkc().flat_map(char::to_lowercase).collect()
}

fn is_unseen(c: char) -> bool {
    use GeneralCategory::{Control, Format, PrivateUse, Unassigned};
    // Fillers, the blank braille cell and variation selectors count as letters, symbols and marks.
    let blank = matches!(
        c,
        '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{2800}' | '\u{3164}' | '\u{ffa0}'
            | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}'
            | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}'
    );
    blank || matches!(c.general_category(), Control | Format | PrivateUse | Unassigned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn newlines_escapes_and_direction_overrides_are_removed() {
        assert_eq!(clean(" a\r\nb\u{1b}[2J\u{202e}c\u{2028}d ", 20), "a b[2Jc d");
    }

    #[test]
    fn accents_and_other_scripts_survive() {
        assert_eq!(clean("Zoe\u{308} Ωμέγα 山田", 20), "Zoë Ωμέγα 山田");
    }

    #[test]
    fn case_and_invisible_marks_do_not_make_a_new_name() {
        for name in ["bob", "Bob\u{200b}", "Bob\u{3164}", "Ｂｏｂ"] {
            assert_eq!(likeness("Bob"), likeness(&clean(name, MAX_NAME_CHARS)), "{name:?}");
        }
        assert_ne!(likeness("Bob"), likeness("Rob"));
    }
}
