//! Plain text for the terminal: aligned tables, lists and paragraphs.

use unicode_width::UnicodeWidthStr;

/// Lines up the cells. `align` has a letter a column: `l` or `r`; further columns go right.
pub(crate) fn table(align: &str, rows: &[Vec<String>]) -> String {
    let width =
        |column| rows.iter().filter_map(|row| row.get(column)).map(|c: &String| c.width()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cell = |(column, text): (usize, &String)| {
            let gap = " ".repeat(widths[column] - text.width());
            match align.as_bytes().get(column) {
                Some(b'l') => format!("{text}{gap}"),
                _ => format!("{gap}{text}"),
            }
        };
        row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end().to_string()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A row of fixed words.
pub(crate) fn header(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| word.to_string()).collect()
}

/// `a, b and c`, or the first few of a long list.
pub(crate) fn listed(items: &[&str]) -> String {
    const MOST: usize = 8;
    match items {
        [] => String::new(),
        [only] => only.to_string(),
        _ if items.len() > MOST + 1 => {
            format!("{} and {} more", items[..MOST].join(", "), items.len() - MOST)
        }
        [first @ .., last] => format!("{} and {last}", first.join(", ")),
    }
}

/// Joins the parts that are not empty, with a blank line between them.
pub(crate) fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}
