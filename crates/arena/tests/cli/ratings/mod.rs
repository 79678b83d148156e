//! `rate`, `match --sprt`, `rank` and `handicap`.

mod club;
mod handicap;
mod rank;
mod ranking;
mod rate;
mod sprt;
