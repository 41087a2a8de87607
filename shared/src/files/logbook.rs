//! A player's drill results, as CSV. Rows are only ever added, and columns are found by their names,
//! so the file may be sorted, rearranged and added to in a spreadsheet.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{FileError, read_up_to, write};
use crate::protocol::Outcome;

/// Some 200,000 runs.
const MAX_BYTES: usize = 16 << 20;
const COLUMNS: [&str; 11] = [
    "date",
    "map",
    "drill",
    "seconds",
    "targets",
    "targets_hit",
    "no_shoots_hit",
    "shots",
    "accuracy_percent",
    "head_shots",
    "reaction_ms",
];

pub struct Logbook {
    path: PathBuf,
}

impl Logbook {
    pub fn in_folder(folder: &Path) -> Self {
        Self { path: folder.join("drill_results.csv") }
    }

    /// Adds a run, and returns the times of the earlier runs of that drill, oldest first. If the file
    /// cannot be read it is left as it is, and the run goes into another beside it.
    pub fn add(
        &self,
        when: SystemTime,
        map: &str,
        drill: &str,
        run: &Outcome,
    ) -> Result<Vec<f32>, FileError> {
        let row = [
            humantime::format_rfc3339_seconds(when).to_string(),
            as_text(map),
            as_text(drill),
            format!("{:.3}", run.seconds),
            run.targets.to_string(),
            run.targets_hit.to_string(),
            run.no_shoots_hit.to_string(),
            run.shots.to_string(),
            format!("{:.0}", run.accuracy() * 100.0),
            run.head_shots.to_string(),
            run.reaction_ms.map(|ms| format!("{ms:.0}")).unwrap_or_default(),
        ];
        append(&self.path, &row).map_err(|mut error| {
            if append(&self.path.with_file_name("drill_results_unfiled.csv"), &row).is_ok() {
                error.fault += ". This run is in drill_results_unfiled.csv";
            }
            error
        })
    }
}

/// A spreadsheet would take these beginnings for a formula.
fn as_text(name: &str) -> String {
    if name.starts_with(['=', '+', '-', '@']) { format!("'{name}") } else { name.to_owned() }
}

fn append(path: &Path, row: &[String; COLUMNS.len()]) -> Result<Vec<f32>, FileError> {
    let fault = |fault: &dyn std::fmt::Display| FileError::new(path, fault);
    let mut text = if path.exists() { read_up_to(path, MAX_BYTES)? } else { String::new() };
    if text.trim().is_empty() {
        // With the mark, a spreadsheet reads accents rightly.
        text = format!("\u{feff}{}", COLUMNS.join(","));
    }
    let mut reader =
        csv::ReaderBuilder::new().trim(csv::Trim::All).flexible(true).from_reader(text.as_bytes());
    let header = reader.headers().map_err(|error| fault(&error))?.clone();
    let column = |name: &str| {
        let missing =
            || fault(&format!("line 1 has no column `{name}`: save it as CSV with commas"));
        header.iter().position(|title| title.eq_ignore_ascii_case(name)).ok_or_else(missing)
    };
    let (map, drill, seconds) = (column("map")?, column("drill")?, column("seconds")?);

    let mut earlier = Vec::new();
    for record in reader.records() {
        let record = record.map_err(|error| fault(&error))?;
        // A spreadsheet may drop the mark that made a name text.
        let is = |column, name: &str| record.get(column).map(as_text).as_deref() == Some(name);
        if is(map, &row[1]) && is(drill, &row[2]) {
            let time = record.get(seconds).and_then(|cell| cell.parse::<f32>().ok());
            let line = record.position().map_or(0, csv::Position::line);
            let bad = || fault(&format!("line {line}: `seconds` must be a number such as 12.5"));
            earlier.push(time.filter(|time| time.is_finite()).ok_or_else(bad)?);
        }
    }

    let cell = |title: &str| COLUMNS.iter().position(|name| title.eq_ignore_ascii_case(name));
    let start = format!("{}\r\n", text.trim_end_matches(['\r', '\n'])).into_bytes();
    let mut out = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(start);
    let cells = header.iter().map(|title| cell(title).map_or("", |index| &row[index]));
    out.write_record(cells).map_err(|error| fault(&error))?;
    write(path, &out.into_inner().map_err(|error| fault(&error))?)?;
    Ok(earlier)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What adding a run of 9 s returns, and the file after it.
    fn add_to(text: &str, drill: &str) -> (Result<Vec<f32>, String>, String, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        let book = Logbook::in_folder(folder.path());
        std::fs::write(&book.path, text).unwrap();
        let run = Outcome { seconds: 9.0, ..Outcome::default() };
        let added = book.add(SystemTime::UNIX_EPOCH, "Range", drill, &run);
        (
            added.map_err(|error| error.to_string()),
            std::fs::read_to_string(&book.path).unwrap(),
            folder,
        )
    }

    #[test]
    fn a_name_that_looks_like_a_formula_stays_text_and_is_found_again() {
        let (first, text, _) = add_to("", "=SUM(1,\"2\")");
        assert_eq!(first, Ok(vec![]));
        assert!(
            text.contains("1970-01-01T00:00:00Z,Range,\"'=SUM(1,\"\"2\"\")\",9.000,"),
            "{text}"
        );
        assert_eq!(add_to(&text, "=SUM(1,\"2\")").0, Ok(vec![9.0]));
        assert_eq!(add_to(&text.replace('\'', ""), "=SUM(1,\"2\")").0, Ok(vec![9.0]));
        assert_eq!(add_to(&text, "Flicks").0, Ok(vec![]));
    }

    #[test]
    fn a_file_rearranged_in_a_spreadsheet_keeps_all_that_it_had() {
        let saved = "\u{feff}Seconds,notes,drill,map\r\n12.5,\"tired, late\",Flicks,Range\r\n,,,\r\n11,,Flicks,Range";
        let (earlier, text, _) = add_to(saved, "Flicks");
        assert_eq!(earlier, Ok(vec![12.5, 11.0]));
        assert_eq!(text, format!("{saved}\r\n9.000,,Flicks,Range\r\n"));
    }

    #[test]
    fn a_file_that_cannot_be_read_is_named_and_left_and_the_run_is_kept_beside_it() {
        for (saved, cause) in [
            ("map;drill;seconds\nRange;Flicks;12,5\n", "CSV with commas"),
            ("map,drill,seconds\nRange,Flicks,\"12,5\"\n", "line 2: `seconds`"),
        ] {
            let (outcome, text, folder) = add_to(saved, "Flicks");
            assert!(outcome.clone().unwrap_err().contains(cause) && text == saved, "{outcome:?}");
            let unfiled = std::fs::read_to_string(folder.path().join("drill_results_unfiled.csv"));
            assert!(unfiled.unwrap().contains("Flicks,9.000"));
        }
    }
}
