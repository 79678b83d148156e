//! Tests of the `oteai` command, run as a user would run it. They are one binary, to link once.
//! Those that need other programs or files are in `outside`.

mod common;

mod agents;
mod flaws;
mod gtp;
mod katago;
mod layers;
mod manual;
mod players;
mod positions;
mod ratings;
mod records;
mod report;
mod review;
mod runs;
mod suite;
mod tuning;
