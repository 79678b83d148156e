//! A review of games.

use std::path::PathBuf;

use oteai_core::Move;
use oteai_stats::{Mean, rounded};

use crate::game::review::{self, Account, Judged, Mistake, Reviewed};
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
        players: Vec<Player> = accounts.iter().map(Player::of).collect(),
        #[serde(flatten)] lone_game: Option<LoneGame> =
            if let [game] = &found.games[..] { Some(LoneGame::of(found, game)) } else { None },
        warnings: Vec<String> = said.warnings.clone(),
        page: Option<String> = text(&files.page),
        sgf: Option<String> = text(&files.sgf),
        openings: Option<String> = text(&files.openings),
    }

    LoneGame(found: &review::Review, game: &Reviewed) {
        moves: Vec<JudgedMove> = game.moves.iter().map(JudgedMove::of).collect(),
        costliest: Vec<usize> = found.costliest([game], |_| true).iter().map(|it| it.1.number).collect(),
    }

    JudgedMove(judged: &Judged) {
        r#move: usize = judged.number,
        color: String = judged.color.to_string(),
        vertex: String = judged.played.to_string(),
        best: String = judged.line[0].to_string(),
        variation: Vec<String> = judged.line.iter().map(Move::to_string).collect(),
        loss: Option<f64> = judged.points_lost().map(|it| rounded(it, 2)),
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
        worst: Vec<BadMove> = account.worst.iter().map(BadMove::of).collect(),
    }

    Loss(Mean { moves, value, interval, .. }: Mean) {
        moves: usize = moves,
        loss: Option<f64> = value.map(|it| rounded(it, 3)),
        loss_low: Option<f64> = interval.map(|it| rounded(it.low, 3)),
        loss_high: Option<f64> = interval.map(|it| rounded(it.high, 3)),
    }

    BadMove((game, judged): &Mistake) {
        #[serde(flatten)] judged: JudgedMove = JudgedMove::of(judged),
        game: u64 = game.id,
    }
}
