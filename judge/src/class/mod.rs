//! Grades a class: from a download to the record of which every report is a function.
//!
//! `download` lists the files, `layout` says whose they are, `upload` unpacks one student's,
//! `matching` finds each problem's program among them, and `intake` lays those out on disk.
//! `grading` judges what `recall` does not know already, and writes the `record`.

mod adjustments;
mod canvas;
mod catalogue;
mod companions;
mod desk;
mod download;
mod folder;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod gradebook;
mod grading;
pub mod handout;
mod intake;
mod late;
mod layout;
mod matching;
mod moment;
mod names;
mod recall;
mod record;
mod roster;
mod source;
mod table;
mod upload;

pub use adjustments::Adjustments;
pub use catalogue::Catalogue;
pub use download::Download;
pub use folder::Folder;
pub use gradebook::Gradebook;
pub use grading::Grading;
pub use intake::Roll;
pub use late::{LatePolicy, Penalty};
pub use layout::Pattern;
pub use moment::deadline;
pub use record::Record;
