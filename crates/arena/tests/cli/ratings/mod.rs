//! `rate`, `match --sprt`, `rank` and `handicap`.

mod handicap;
mod rank;
mod rate;
mod sprt;
