//! Sizes, times and scores as people read them.

use std::time::Duration;

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

pub fn size(bytes: u64) -> String {
    let units = [(GIB, "GiB"), (MIB, "MiB"), (KIB, "KiB")];
    match units.into_iter().find(|(unit, _)| bytes >= *unit) {
        Some((unit, name)) => format!("{} {name}", rounded(bytes as f64 / unit as f64, 1)),
        None => count(bytes as usize, "byte"),
    }
}

pub fn time(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds if seconds >= 1.0 => format!("{} s", rounded(seconds, 2)),
        seconds if seconds >= 0.01 => format!("{} ms", rounded(seconds * 1e3, 0)),
        seconds => format!("{} ms", rounded(seconds * 1e3, 1)),
    }
}

/// Such as "1 case" and "3 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Rounds to at most `decimals` places. The result prints without trailing zeros.
pub fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    (value * scale).round() / scale
}

/// A score for a gradebook. Rounding never turns a lost point into full marks.
pub fn mark(score: f64, max_score: f64) -> f64 {
    let is_mistakable = rounded(score, 2) == rounded(max_score, 2);
    rounded(score, if is_mistakable { 4 } else { 2 })
}
