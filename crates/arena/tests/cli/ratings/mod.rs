//! `rate`, `match --sprt` and `handicap`.

mod handicap;
mod rate;
mod sprt;
