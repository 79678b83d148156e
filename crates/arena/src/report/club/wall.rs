//! The folder of `oteai rate --out`: a page for the wall, and its tables as CSV.

use std::path::{Path, PathBuf};

use oteai_stats::club::{Club, Member};
use oteai_stats::fixed;

use super::{declared, fair_games, first_rank};
use crate::common::{files::same_file, writing};
use crate::report::{Summary, page};
use crate::store::csv_line;
use crate::{Error, Result};

const PAGE: &str = "ranks.html";
/// Each table's name, and how its header begins.
const RANKS: (&str, &str) = ("ranks.csv", "name,rank,rank_low,rank_high,");
const HANDICAPS: (&str, &str) = ("handicaps.csv", "black,white,size,handicap,komi\n");
/// Without it, Excel garbles names that are not in ASCII.
const MARK: &str = "\u{feff}";

/// Refuses a folder with anybody else's files in it, or with one of the `inputs`.
pub(crate) fn check<'a>(folder: &Path, mut inputs: impl Iterator<Item = &'a Path>) -> Result<()> {
    let names = [PAGE, RANKS.0, HANDICAPS.0];
    if let Some(input) =
        inputs.find(|it| names.iter().any(|name| same_file(it, &folder.join(name))))
    {
        let error = Error::input("this file is read, so it is not replaced").at(input.display());
        return Err(error.hint("copy it elsewhere first, or give another --out"));
    }
    writing::check_folder(folder, |name| names.contains(&name))?;
    writing::check_file(&folder.join(PAGE), "a page of Oteai's", page::is_our_page)?;
    [RANKS, HANDICAPS].into_iter().try_for_each(|(name, header)| {
        let is_ours = |head: &[u8]| head.starts_with(format!("{MARK}{header}").as_bytes());
        writing::check_file(&folder.join(name), "a table of Oteai's", is_ours)
    })
}

/// Gives the page's path.
pub(crate) fn write(folder: &Path, club: &Club, summary: &Summary) -> Result<PathBuf> {
    writing::replace(&folder.join(RANKS.0), ranks(club))?;
    writing::replace(&folder.join(HANDICAPS.0), handicaps(club))?;
    writing::replace(&folder.join(PAGE), page::of_club(club, summary)).map(|()| folder.join(PAGE))
}

fn ranks(club: &Club) -> String {
    let steps = if club.is_anchored { "ranks_above_20k" } else { "ranks_above_average" };
    let header = format!(
        "{MARK}{}{steps},{steps}_low,{steps}_high,declared,contradicted,{steps}_at_first,last_played,games,wins,draws,losses\n",
        RANKS.1
    );
    let row = |member: &Member| {
        let (rank, score) = (member.rank(), member.score);
        let ends = [rank.value, rank.low, rank.high];
        let names =
            ends.map(|it| if club.is_anchored { super::rank(club, it) } else { String::new() });
        let played = member.course.iter().rfind(|it| it.games > 0).and_then(|it| it.period);
        let rest = [
            declared(member).unwrap_or_default(),
            member.is_contradicted.to_string(),
            first_rank(member).map(|it| fixed(it, 2)).unwrap_or_default(),
            played.map(|it| it.to_string()).unwrap_or_default(),
        ];
        let counts =
            [score.games(), score.wins, score.draws, score.losses].map(|it| it.to_string());
        csv_line(
            &[&member.name],
            [&names[..], &ends.map(|it| fixed(it, 2)), &rest, &counts].concat(),
        )
    };
    header + &String::from_iter(club.members.iter().map(row))
}

fn handicaps(club: &Club) -> String {
    let rows = fair_games(club).into_iter().map(|(black, white, board, terms)| {
        let terms = terms.map(|it| [it.handicap.to_string(), it.komi.to_string()]);
        let values = [board.lines.to_string()].into_iter().chain(terms.unwrap_or_default());
        csv_line(&[&black.name, &white.name], values)
    });
    format!("{MARK}{}{}", HANDICAPS.1, String::from_iter(rows))
}
