//! Parses the TOML that people type. Every refusal names the line and, for a typo, the likely word.
//!
//! No refusal quotes the line, which may hold a password, or escape codes, or a megabyte.

use glam::Vec3;
use serde::de::value::F64Deserializer;
use serde::de::{Deserialize, DeserializeOwned, Deserializer, Error};

use crate::text;

/// The largest TOML file, in bytes.
pub const MAX_DOCUMENT_BYTES: usize = 1 << 20;
/// The farthest that a point may lie from the origin on any axis, in metres. Single precision is
/// still good to a quarter of a millimetre there.
pub const MAX_COORDINATE_M: f32 = 2000.0;
/// The most that a refusal repeats of a key or a word, and of the parser's message, in characters.
const MAX_WORD_CHARS: usize = 40;
const MAX_MESSAGE_CHARS: usize = 600;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct DocumentError(pub(crate) String);

/// Returns a [`DocumentError`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)+) => { return Err($crate::document::DocumentError(format!($($message)+))) };
}
pub(crate) use refuse;

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, DocumentError> {
    if text.len() > MAX_DOCUMENT_BYTES {
        refuse!("larger than the limit of {MAX_DOCUMENT_BYTES} bytes");
    }
    toml::from_str(text).map_err(|error| DocumentError(explain(&error)))
}

/// Where the parser stopped and why, with a guess at what was meant. It is safe to print.
pub fn explain(error: &toml::de::Error) -> String {
    // The parser's report is the only way to its line: a heading, a margin, and `2 | the line`.
    let report = error.to_string();
    let mut lines = report.lines();
    let heading = lines.next().filter(|first| first.starts_with("TOML parse error at line"));
    let line = heading.and(lines.nth(1)).and_then(|line| line.split_once("| ")).map(|(_, own)| own);
    let key = match line {
        Some(line) => line.split_once('=').map(|(key, _)| key.trim()),
        None => {
            report.lines().next_back().and_then(|last| last.strip_prefix("in `")?.strip_suffix('`'))
        }
    };
    let bare = |key: &&str| {
        key.len() <= MAX_WORD_CHARS
            && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
    };
    let key = key.filter(bare).map(|key| format!("`{key}`"));
    let place = Vec::from_iter(heading.map(str::to_owned).into_iter().chain(key)).join(", in ");
    let cause = cause(error.message(), line.unwrap_or_default());
    if place.is_empty() { cause } else { format!("{place}: {cause}") }
}

fn cause(message: &str, line: &str) -> String {
    let (complaint, expected) = message.rsplit_once(", expected ").unwrap_or((message, ""));
    // serde words it as: unknown field `typed`, expected one of `a`, `b`.
    if let Some((what, typed)) =
        complaint.split_once(" `").filter(|_| message.starts_with("unknown"))
    {
        let typed = text::clean(typed.trim_end_matches('`'), MAX_WORD_CHARS);
        return match likely(&typed, expected.split('`').skip(1).step_by(2)) {
            Some(word) => format!("{what} `{typed}`: did you mean `{word}`?"),
            None => {
                text::clean(&format!("{what} `{typed}`, expected {expected}"), MAX_MESSAGE_CHARS)
            }
        };
    }
    let value = line.split_once('=').map_or(line, |(_, value)| value).trim_start();
    let curly = |text: &str| text.contains(['“', '”', '„', '‘', '’', '‚', '«', '»']);
    let cause = match expected {
        // The complaint would repeat the value.
        "u8" | "u16" | "u32" | "u64" | "usize" => {
            "must be a whole number, not negative and not too large".into()
        }
        "f32" | "f64" => "must be a number".into(),
        _ if message.starts_with("invalid type") || message.starts_with("invalid value") => {
            format!("the wrong kind of value: expected {expected}")
        }
        _ if value.starts_with('"')
            && value.contains('\\')
            && (message.contains("escape") || message.contains("unicode")) =>
        {
            "a backslash between \" and \" starts an escape: write a path with / or between ' and '"
                .into()
        }
        _ if curly(line)
            && (message.contains("quote")
                || message.contains("string")
                || message.contains("key")) =>
        {
            "it has curly quotes, as word processors make them: use plain ones, \" or '".into()
        }
        _ if line.contains('\u{a0}') && message.contains("quote") => {
            "it has a no-break space, as text copied from a web page may: type a plain one".into()
        }
        _ => message.to_owned(),
    };
    text::clean(&cause, MAX_MESSAGE_CHARS)
}

/// The word among `known` that `typed` is most like, if it is much like any.
pub(crate) fn likely<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = known.into_iter().map(|word| (strsim::jaro(&typed.to_lowercase(), word), word));
    scored
        .filter(|&(score, _)| score > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, word)| word)
}

/// For `deserialize_with`: a number from `MIN` to `MAX`.
pub fn within<'de, D, T, const MIN: i32, const MAX: i32>(input: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Into<f64> + Copy,
{
    let fits = |&value: &T| (f64::from(MIN)..=f64::from(MAX)).contains(&value.into());
    T::deserialize(input).ok().filter(fits).ok_or_else(|| {
        let whole = T::deserialize(F64Deserializer::<D::Error>::new(0.5)).map_or("whole ", |_| "");
        Error::custom(format!("must be a {whole}number from {MIN} to {MAX}"))
    })
}

/// For `deserialize_with`: the version of a format whose newest is `NEWEST`.
pub fn version<'de, D: Deserializer<'de>, const NEWEST: u32>(input: D) -> Result<u32, D::Error> {
    match u32::deserialize(input)? {
        version if (1..=NEWEST).contains(&version) => Ok(version),
        version => Err(Error::custom(format!(
            "version {version} is unknown: this release reads up to version {NEWEST}"
        ))),
    }
}

/// For `deserialize_with`: `[x, y, z]`, inside [`MAX_COORDINATE_M`].
pub(crate) fn point<'de, D: Deserializer<'de>>(input: D) -> Result<Vec3, D::Error> {
    match Vec::<f32>::deserialize(input)?[..] {
        [x, y, z] if [x, y, z].iter().all(|v| v.abs() <= MAX_COORDINATE_M) => {
            Ok(Vec3::new(x, y, z))
        }
        _ => Err(Error::custom(format!(
            "must be three numbers, [x, y, z], each within {MAX_COORDINATE_M} m of zero"
        ))),
    }
}

/// [`point`], for a key that may be left out.
pub(crate) fn some_point<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec3>, D::Error> {
    point(input).map(Some)
}

/// [`within`], for a key that may be left out.
pub(crate) fn some_within<'de, D: Deserializer<'de>, const MIN: i32, const MAX: i32>(
    input: D,
) -> Result<Option<f32>, D::Error> {
    within::<D, f32, MIN, MAX>(input).map(Some)
}

/// For `deserialize_with`: `"#c8b89a"`, as a linear colour.
pub(crate) fn hex_color<'de, D: Deserializer<'de>>(input: D) -> Result<Vec3, D::Error> {
    let text = String::deserialize(input)?;
    let digits = text.trim().trim_start_matches('#');
    let linear = |byte: u8| linear(f32::from(byte) / 255.0);
    match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
        Ok([_, red, green, blue]) if digits.len() == 6 => Ok([red, green, blue].map(linear).into()),
        _ => Err(Error::custom("must be a colour such as \"#c8b89a\"")),
    }
}

/// A part of an sRGB colour, from 0 to 1.
pub(crate) fn linear(part: f32) -> f32 {
    if part <= 0.04045 { part / 12.92 } else { libm::powf((part + 0.055) / 1.055, 2.4) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        tick_rate: u32,
        #[serde(deserialize_with = "within::<_, _, 0, 10>")]
        speed: f32,
        #[serde(default, deserialize_with = "within::<_, _, 0, 128>")]
        bots: u8,
    }

    fn refusal(text: &str) -> String {
        parse::<Sample>(text).unwrap_err().to_string()
    }

    #[test]
    fn a_typo_gets_its_key_its_line_and_the_likely_spelling() {
        let message = refusal("speed = 6.0\ntick_rte = 64");
        for part in ["line 2", "`tick_rte`", "did you mean `tick_rate`?"] {
            assert!(message.contains(part), "{message}");
        }
    }

    #[test]
    fn a_refusal_is_one_short_line_that_repeats_no_value_and_no_control_character() {
        let long = "x".repeat(900_000);
        for line in [
            "\"\\u001b]0;x\\u0007\\u001b[31m\\nkey\" = 1",
            "\u{1b}[2J = 1",
            &format!("{long} = 1"),
            &format!("speed = '{long}"),
            "rcon_pasword = 'hunter2'",
            "tick_rate = hunter2",
            "tick_rate = 'hunter2'",
            "tick_rate: 'hunter2=='",
            "tick_rate = \"hunter2",
        ] {
            let message = refusal(&format!("\n{line}"));
            let safe = !message.contains(char::is_control) && !message.contains("hunter");
            assert!(safe && message.len() < 300 && message.contains("line 2"), "{message:.500}");
        }
    }

    #[test]
    fn a_refusal_names_the_mistake_that_was_made() {
        for (line, cause) in [
            ("speed = “fast”", "curly quotes"),
            ("speed = ‘very fast’", "curly quotes"),
            ("speed = \"fast”", "curly quotes"),
            ("speed = [“a”, “b”]", "curly quotes"),
            ("speed = \"C:\\Users\\Ada\\yard.glb\"", "backslash"),
            ("speed = \"maps\\yard.glb\"", "backslash"),
            ("speed =\u{a0}6", "no-break space"),
            ("speed = '6'", "`speed`: must be a number from 0 to 10"),
            ("bots = 300", "`bots`: must be a whole number from 0 to 128"),
            ("bots = -1", "must be a whole number from 0 to 128"),
        ] {
            assert!(refusal(line).contains(cause), "{line}: {}", refusal(line));
        }
    }

    #[test]
    fn a_file_saved_on_windows_reads_as_the_clean_one() {
        let windows = parse::<Sample>("\u{feff}tick_rate = 64\r\nspeed = 6\r\n").unwrap();
        assert_eq!(windows, parse("tick_rate = 64\nspeed = 6.0").unwrap());
    }

    #[test]
    fn a_number_out_of_range_gets_its_line_and_the_range() {
        for value in ["11", "nan", "-inf"] {
            let message = refusal(&format!("tick_rate = 64\nspeed = {value}"));
            assert!(message.contains("line 2") && message.contains("from 0 to 10"), "{message}");
        }
    }
}
