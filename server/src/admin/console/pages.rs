//! Cuts a long list into pages, each of which fits in one RCON packet, or in a game's chat.

use anyhow::{Context, Result};

use super::Caller;

/// It leaves room for the last line.
const PAGE_BYTES: usize = 4000;

/// The page of `lines` that is `wanted`: a number, `all`, or nothing for the caller's usual one. `command`
/// is the one that lists them.
pub(super) fn page(
    caller: Caller,
    command: &str,
    lines: &[String],
    wanted: &str,
) -> Result<String> {
    let wanted = if wanted.is_empty() { caller.page } else { wanted };
    if wanted.eq_ignore_ascii_case("all") {
        return Ok(lines.join("\n"));
    }
    let mut used = 0;
    let fits = |line: &String, next: &String| {
        used += (line.len() + 1).max(PAGE_BYTES / caller.page_lines);
        let fits = used + next.len() <= PAGE_BYTES;
        used *= usize::from(fits);
        fits
    };
    let pages = Vec::from_iter(lines.chunk_by(fits));
    let count = pages.len().max(1);
    let number = wanted.parse().ok().filter(|number| (1..=count).contains(number));
    let number: usize = number.with_context(|| format!("give a page from 1 to {count}, or all"))?;
    let mut page = pages.get(number - 1).map_or(Vec::new(), |page| page.to_vec());
    if number < count {
        page.push(format!("Page {number} of {count}. For more: {command} {}", number + 1));
    }
    Ok(page.join("\n"))
}
