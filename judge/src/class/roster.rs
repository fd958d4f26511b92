//! Finds a student of the download by what a teacher or a gradebook calls them.

use std::collections::{BTreeSet, HashMap};

use super::names::{folded, words};
use crate::model::Student;

/// Each map leads to indices of students.
#[derive(Default)]
pub struct Roster {
    ids: HashMap<String, Vec<usize>>,
    /// As they are spelled, as they are folded, and with their words in any order.
    names: [HashMap<String, Vec<usize>>; 3],
}

impl Roster {
    pub fn of<'a>(students: impl Iterator<Item = &'a Student>) -> Self {
        let mut roster = Self::default();
        for (index, student) in students.enumerate() {
            let id = plain_id(student.id.as_deref().unwrap_or(&student.name));
            roster.ids.entry(id).or_default().push(index);
            for name in BTreeSet::from([student.name.clone(), student.to_string()]) {
                for (map, form) in roster.names.iter_mut().zip(forms(&name)) {
                    map.entry(form).or_default().push(index);
                }
            }
        }
        roster
    }

    /// In a download without ids, a name is one.
    pub fn with_id(&self, id: &str) -> &[usize] {
        self.ids.get(&plain_id(id)).map_or(&[], Vec::as_slice)
    }

    /// All whom the name fits best.
    pub fn with_name(&self, name: &str) -> &[usize] {
        let mut maps = self
            .names
            .iter()
            .zip(forms(name))
            .filter(|(_, form)| !form.is_empty());
        maps.find_map(|(map, form)| map.get(&form))
            .map_or(&[], Vec::as_slice)
    }
}

fn forms(name: &str) -> [String; 3] {
    let mut words = words(name);
    words.sort();
    [name.to_owned(), folded(name), words.join(" ")]
}

/// A spreadsheet takes an id for a number, and drops its leading zeros or adds a fraction.
fn plain_id(id: &str) -> String {
    let whole = id.strip_suffix(".0").unwrap_or(id);
    whole
        .parse::<u128>()
        .map_or_else(|_| id.to_lowercase(), |number| number.to_string())
}
