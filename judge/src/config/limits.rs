//! The `[limits]` table, which both files may hold.

use super::quantity::{parse_size, parse_time, size_from};
use super::value::{Table, Value};
use super::{keys, languages};
use crate::model::units::MIB;
use crate::model::{Language, LimitLayer, LimitSettings};

const MOST_PROCESSES: u32 = 32_768;

pub fn read(top: Table<'_>, known: &[Language]) -> LimitLayer {
    let Some(table) = top.read("limits", |value| value.table_of(&keys::LIMITS)) else {
        return LimitLayer::default();
    };
    let by_language = table.read("language", Value::table).into_iter();
    let by_language = by_language.flat_map(Table::values).filter_map(|entry| {
        let name = languages::name(entry.key(), known)
            .map_err(|(message, help)| entry.reject_key(message, help));
        let settings = settings(entry.table_of(&keys::LANGUAGE_LIMITS)?);
        Some((name.ok()?, settings))
    });
    LimitLayer {
        general: settings(table),
        by_language: by_language.collect(),
    }
}

fn settings(table: Table<'_>) -> LimitSettings {
    LimitSettings {
        time: table.read("time", |value| value.quantity(parse_time)),
        wall: table.read("wall", |value| value.quantity(parse_time)),
        memory: table.read("memory", |value| {
            value.quantity(|text| size_from(MIB, text))
        }),
        output: table.read("output", |value| value.quantity(parse_size)),
        processes: table.read("processes", |value| value.whole_number(1..=MOST_PROCESSES)),
    }
}
