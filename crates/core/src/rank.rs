//! Kyu and dan ranks.
