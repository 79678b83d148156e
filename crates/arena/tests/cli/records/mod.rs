//! The commands that read game records, and what they write.

mod convert;
mod reading;
mod reviews;

pub(crate) use reading::zip;

/// A short game on 5x5 that Black wins. Games with different `first` points are different games.
fn game(first: &str) -> String {
    format!("(;GM[1]SZ[5]KM[0.5]RU[Chinese]PB[Ann]PW[Bo]RE[B+R];B[{first}];W[ee])\n")
}
