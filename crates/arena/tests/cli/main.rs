//! Tests of the `oteai` command, run as a user would run it. They are one binary, to link once.

mod cases;
mod common;

mod gtp;
mod manual;
mod players;
mod positions;
mod ratings;
mod report;
mod runs;
mod tuning;
