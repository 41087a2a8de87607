//! Parses the TOML that people type. Every refusal names the line and, for a typo, the likely word.

use glam::Vec3;
use serde::de::{Deserialize, DeserializeOwned, Deserializer, Error};

/// The largest TOML file, in bytes.
pub(crate) const MAX_DOCUMENT_BYTES: usize = 1 << 20;
/// The farthest that a point may lie from the origin on any axis, in metres. Single precision is
/// still good to a quarter of a millimetre there.
pub const MAX_COORDINATE_M: f32 = 2000.0;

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

/// The parser's own report, with a guess at the spelling where it met an unknown word.
pub fn explain(error: &toml::de::Error) -> String {
    let report = error.to_string().trim_end().to_owned();
    // serde words it as: unknown field `typed`, expected one of `a`, `b`.
    let mut words = error.message().split('`').skip(1).step_by(2);
    let typed = words.next().filter(|_| error.message().starts_with("unknown"));
    match typed.and_then(|typed| likely(typed, words)) {
        // The list of every known word would crowd the guess out of a line of chat.
        Some(word) => {
            let report = report.rsplit_once(", expected ").map_or(&*report, |(start, _)| start);
            format!("{report}\ndid you mean `{word}`?")
        }
        None => report,
    }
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
    let value = T::deserialize(input)?;
    let fits = (f64::from(MIN)..=f64::from(MAX)).contains(&value.into());
    fits.then_some(value).ok_or_else(|| Error::custom(format!("must be from {MIN} to {MAX}")))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        tick_rate: u32,
        #[serde(deserialize_with = "within::<_, _, 0, 10>")]
        speed: f32,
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
