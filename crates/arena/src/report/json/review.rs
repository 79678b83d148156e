//! A review of games.

use std::path::PathBuf;

use oteai_core::Move;
use oteai_stats::{Mean, rounded};

use crate::game::review::{self, Account, Entry, Judged, Reviewed, Tally};
use crate::report::Summary;
use crate::report::review::{Files, unit};

objects! {
    Review(found: &review::Review, accounts: &[Account], files: &Files, said: &Summary)
        let text = |path: &Option<PathBuf>| path.as_ref().map(|it| it.display().to_string());
    {
        answer: String = said.answer.clone(),
        judge: String = found.judge.clone(),
        games: usize = found.games.len(),
        available: u64 = found.available,
        unit: &'static str = unit(found),
        mistakes: Vec<Mistake> = found.mistakes(accounts).iter().map(Mistake::of).collect(),
        comparison: Option<Comparison> = found.comparison(accounts).map(Comparison::of),
        players: Vec<Player> = accounts.iter().map(Player::of).collect(),
        #[serde(flatten)] lone_game: Option<LoneGame> =
            if let [game] = &found.games[..] { Some(LoneGame::of(found, game)) } else { None },
        warnings: Vec<String> = said.warnings.clone(),
        page: Option<String> = text(&files.page),
        sgf: Option<String> = text(&files.sgf),
        openings: Option<String> = text(&files.openings),
        suite: Option<String> = text(&files.suite),
    }

    LoneGame(found: &review::Review, game: &Reviewed) {
        moves: Vec<JudgedMove> = game.moves.iter().map(JudgedMove::of).collect(),
        costliest: Vec<usize> = found.worst_of(game).into_iter().map(|it| found.costliest(it).number).collect(),
    }

    JudgedMove(judged: &Judged) {
        r#move: usize = judged.number,
        color: String = judged.color.to_string(),
        vertex: String = judged.played.to_string(),
        best: String = judged.line[0].to_string(),
        variation: Vec<String> = judged.line.iter().map(Move::to_string).collect(),
        loss: Option<f64> = judged.points_lost().map(|it| rounded(it, 2)),
        counts: bool = judged.counts,
        win_rate_loss: f64 = rounded(judged.chance_lost(), 4),
        win_rate: f64 = rounded(judged.after.win_rate, 4),
        score: Option<f64> = judged.after.score.map(|it| rounded(it, 2)),
    }

    Player(account: &Account) let [opening, middle, endgame, all] = account.losses.map(Loss::of); {
        name: String = account.name.to_owned(),
        games: usize = account.games,
        opening: Loss = opening,
        middle: Loss = middle,
        endgame: Loss = endgame,
        all: Loss = all,
        kinds: Vec<KindOfMistake> = account.kinds.iter().map(KindOfMistake::of).collect(),
        worst: Vec<Mistake> = account.worst.iter().map(Mistake::of).collect(),
    }

    Loss(Mean { moves, value, interval, .. }: Mean) {
        moves: usize = moves,
        loss: Option<f64> = value.map(|it| rounded(it, 3)),
        loss_low: Option<f64> = interval.map(|it| rounded(it.low, 3)),
        loss_high: Option<f64> = interval.map(|it| rounded(it.high, 3)),
    }

    /// Its first move, with the `loss` of the whole, in the review's unit.
    Mistake(entry @ Entry { game, mistake, first }: &Entry)
        let loss = Some(rounded(mistake.loss, 2));
    {
        #[serde(flatten)] first: JudgedMove = JudgedMove { loss, ..JudgedMove::of(first) },
        last_move: usize = entry.last_number(),
        moves: Vec<usize> = entry.numbers().collect(),
        kind: String = mistake.kind.to_string(),
        player: String = entry.player().to_owned(),
        game: u64 = game.id,
    }

    KindOfMistake(Tally { kind, count, loss, examples }: &Tally) {
        kind: String = kind.to_string(),
        mistakes: usize = *count,
        loss: f64 = rounded(loss.value, 2),
        loss_low: Option<f64> = loss.interval.map(|it| rounded(it.low, 2)),
        loss_high: Option<f64> = loss.interval.map(|it| rounded(it.high, 2)),
        examples: Vec<Mistake> = examples.iter().map(Mistake::of).collect(),
    }

    Comparison(review::Comparison { old, new, changes }: review::Comparison) {
        old: String = old.to_owned(),
        new: String = new.to_owned(),
        kinds: Vec<Change> = changes.iter().map(Change::of).collect(),
    }

    Change(review::Change { kind, by, is_shown }: &review::Change) {
        kind: String = kind.to_string(),
        change: f64 = rounded(by.value, 2),
        change_low: f64 = rounded(by.low, 2),
        change_high: f64 = rounded(by.high, 2),
        changed: bool = *is_shown,
    }
}
