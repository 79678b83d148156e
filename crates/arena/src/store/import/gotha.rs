//! A tournament as the pairing program OpenGotha saves it, in XML.

use std::collections::HashMap;

use oteai_core::Encoding;
use roxmltree::{Document, Node, ParsingOptions};

use super::cells::{komi, name, quotable, refusal, size, whole};
use super::ledger::Ledger;
use super::tournament::{BY_DEFAULT, Game, NO_RESULT, NO_WINNER, Tournament};
use crate::common::corpus::NAME_THE_ENCODING;
use crate::common::packing::Member;
use crate::game::record::Winner;
use crate::{Error, Result};

/// The encoding that the first line declares.
fn declared(bytes: &[u8]) -> Option<Encoding> {
    let first =
        str::from_utf8(&bytes[..bytes.iter().take(200).position(|&it| it == b'>')?]).ok()?;
    let name = first.split_once("encoding=")?.1.split(['"', '\'']).nth(1)?;
    // A file in which this can be read is not UTF-16, whatever it says.
    name.parse().ok().filter(|_| !name.contains("16"))
}

/// Games name a player by the surname and the first name, in capitals and without spaces. The capitals
/// are those of the organiser's language, and in Turkish that of `i` is `İ`.
fn key(name: &str) -> String {
    super::cells::name(name).unwrap_or_default().replace(' ', "").to_uppercase().replace('İ', "I")
}

fn value<'a>(node: Node<'a, '_>, key: &str) -> &'a str {
    node.attribute(key).unwrap_or_default().trim()
}

fn winner(result: &str) -> Option<Result<Winner, &'static str>> {
    Some(match result.strip_prefix("RESULT_")? {
        "BLACKWINS" => Ok(Winner::Black),
        "WHITEWINS" => Ok(Winner::White),
        "EQUAL" => Ok(Winner::Draw),
        "UNKNOWN" => Err(NO_RESULT),
        "BOTHWIN" | "BOTHLOSE" => Err(NO_WINNER),
        other => other.ends_with("_BYDEF").then_some(Err(BY_DEFAULT))?,
    })
}

pub(super) fn read(file: &mut Member, encoding: Encoding, ledger: &mut Ledger) -> Result<()> {
    let (path, bytes) = (file.path, super::whole(file)?);
    let encoding = declared(&bytes).unwrap_or(encoding);
    let (text, _) = encoding.decode(&bytes);
    let text = text.trim_matches(|c: char| c.is_whitespace() || c.is_control());
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options)
        .map_err(|cause| Error::input(format!("the XML is damaged: {cause}")))?;
    let all = |tag: &'static str| document.descendants().filter(move |node| node.has_tag_name(tag));
    let place = |node: Node| {
        format!("{}, line {}", path.display(), document.text_pos_at(node.range().start).row)
    };

    let mut players = HashMap::new();
    for node in all("Player") {
        let both = format!("{} {}", value(node, "name"), value(node, "firstName"));
        if both.contains('\u{fffd}') {
            let error = Error::input(format!("`{}` is not {encoding} text", quotable(&both)));
            return Err(error.hint(NAME_THE_ENCODING).at(place(node)));
        }
        let shown = name(&both.replace('_', " ")).unwrap_or_default().into_owned();
        if players.insert(key(&both), (shown, value(node, "rank"))).is_some() {
            let cause = format!("two players are named `{}`", quotable(&both));
            return Err(Error::input(cause).at(place(node)));
        }
    }

    let terms = all("GeneralParameterSet").next();
    let term = |key| terms.map_or("", |node| value(node, key));
    let size = match term("size") {
        "" => 19,
        text => size(text).ok_or_else(|| refusal("size", text, "a square board, as in 19"))?,
    };
    let tournament = Tournament {
        text,
        name: term("name"),
        date: term("beginDate"),
        size,
        komi: komi("komi", term("komi"))?,
    };
    let mut count = tournament.counter(ledger, &|| path.display().to_string());
    for node in all("Game") {
        let player = |side| {
            let found = players.get(&key(value(node, side))).map(|(name, rank)| (&**name, *rank));
            found.ok_or_else(|| refusal(side, value(node, side), "one of the `Players`"))
        };
        let count_of = |key, most| match value(node, key) {
            "" => Ok(0),
            text => whole(text, most).ok_or_else(|| refusal(key, text, "a whole number")),
        };
        let result = node.attribute("result").unwrap_or("RESULT_UNKNOWN");
        let game = || {
            Ok(Game {
                round: count_of("roundNumber", 1e6)? as usize,
                players: [player("blackPlayer")?, player("whitePlayer")?],
                handicap: count_of("handicap", 50.0)?,
                winner: winner(result)
                    .ok_or_else(|| refusal("result", result, "RESULT_BLACKWINS or the like"))?,
            })
        };
        count(game().map_err(|error: Error| error.at(place(node)))?, &|| place(node))?;
    }
    Ok(())
}
