//! `rate`, `match --sprt`, `rank` and `handicap`.

mod club;
mod handicap;
mod rank;
mod rate;
mod sprt;
