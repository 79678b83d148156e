//! From a file's bytes to text.
//!
//! This comes before parsing because in Shift JIS, GBK and Big5 the second byte of a character
//! can be `]` or `\`.

use std::borrow::Cow;

use encoding_rs::{Encoding, ISO_2022_JP, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes by byte order mark, as UTF-8 if it is valid, by the `CA` property, or by a guess.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Some(encoding) = utf_16(bytes) {
        return encoding.decode(bytes).0;
    }
    let mut label = declared(bytes);
    if label == Some(ISO_2022_JP) {
        return ISO_2022_JP.decode(bytes).0;
    }
    if let Some(text) = as_utf_8(bytes, label) {
        return Cow::Borrowed(text);
    }
    // A collection may join files of different encodings, so each tree is decoded by itself. No
    // encoding left uses `(` inside a character.
    let mut guessed = None;
    let mut text = String::with_capacity(bytes.len());
    let mut rest = bytes;
    while !rest.is_empty() {
        let end = rest.windows(2).skip(1).position(|pair| pair == b"(;");
        let (tree, after) = rest.split_at(end.map_or(rest.len(), |end| end + 1));
        label = declared(tree).or(label);
        // A file that is labelled UTF-8 and is not has a stray byte, or else a false label.
        let trusted = label.filter(|&label| label != UTF_8 || has_utf_8_character(tree));
        if let Some(valid) = as_utf_8(tree, label) {
            text.push_str(valid);
        } else {
            let encoding = trusted.unwrap_or_else(|| *guessed.get_or_insert_with(|| guess(rest)));
            text.push_str(&encoding.decode_without_bom_handling(tree).0);
        }
        rest = after;
    }
    Cow::Owned(text)
}

/// The byte order of UTF-16 text, from its mark or from the zero half of its first character.
fn utf_16(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [0xff, 0xfe, ..] | [1..=127, 0, 1..=127, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=127, 0, 1..=127, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// Editors re-save files as UTF-8 and leave the old label, so valid UTF-8 outranks it. But a short
/// Chinese or Korean name can be valid UTF-8 by chance, and then has only two-byte characters.
fn as_utf_8<'a>(bytes: &'a [u8], label: Option<&'static Encoding>) -> Option<&'a str> {
    let text = str::from_utf8(bytes).ok()?;
    let double_byte = label.is_some_and(|label| label != UTF_8 && !label.is_single_byte());
    (!double_byte || text.is_ascii() || text.chars().any(|c| c.len_utf8() > 2)).then_some(text)
}

fn has_utf_8_character(bytes: &[u8]) -> bool {
    let (mut valid, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        valid += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    valid > broken
}

/// The encoding named by the first `CA` property.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let value = &bytes[bytes.windows(3).position(|name| name == b"CA[")? + 3..];
    let label = &value[..value.iter().take(40).position(|&byte| byte == b']')?];
    // A file whose label can be read here is not UTF-16, whatever the label says.
    Encoding::for_label_no_replacement(label).map(Encoding::output_encoding)
}

/// SGF's default is Latin-1, where accented letters stand alone. Runs of high bytes mean an East
/// Asian or Cyrillic file from a program that wrote no label.
fn guess(bytes: &[u8]) -> &'static Encoding {
    let sample = &bytes[..bytes.len().min(1 << 16)];
    if !sample.windows(3).any(|run| run.iter().all(|byte| !byte.is_ascii())) {
        return WINDOWS_1252;
    }
    let mut detector = chardetng::EncodingDetector::new();
    detector.feed(sample, sample.len() == bytes.len());
    detector.guess(None, false)
}
