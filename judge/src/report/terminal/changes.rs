//! What has changed since a baseline.

use super::layout::{BAD, QUIET, STRONG, WARNING, block, indented, left, paint, table};
use crate::model::text::visible;
use crate::report::baseline::{Change, Changes};

pub fn changes(changes: &Changes<'_>) -> String {
    let row = |change: &Change<'_>| {
        let style = if change.is_regression { BAD } else { WARNING };
        [
            visible(&change.attempt.problem),
            visible(&change.attempt.submission),
            paint(style, &change.words),
        ]
    };
    let rows: Vec<[String; 3]> = changes.found.iter().map(row).collect();
    let headline = paint(
        if rows.is_empty() { QUIET } else { STRONG },
        changes.headline(),
    );
    block(
        [headline]
            .into_iter()
            .chain(table([left; 3], &rows).iter().map(indented)),
    )
}
