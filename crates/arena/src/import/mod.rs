//! Results from elsewhere: CSV and SGF files.
