//! Writes and prints everything that comes of a graded class, from its record alone.

use std::io::{self, Write};

use super::output::{Stream, shown};
use super::status::Status;
use crate::class::{Folder, Gradebook, Record};
use crate::model::{Class, Members};
use crate::report::terminal::class::{Table, changes, section};
use crate::report::{csv, feedback, html, json};
use crate::store::{self, failed};

type Render = fn(&Class, Members<'_>, &mut dyn Write) -> io::Result<()>;

const FILES: [(&str, Render); 3] = [
    (Folder::RESULTS, json::write_class),
    (Folder::GRADES, csv::write),
    (Folder::REPORT, html::write_class),
];

pub fn publish(
    record: Record,
    folder: &Folder,
    gradebook: Option<Gradebook>,
) -> Result<Status, store::Error> {
    let class = &record.class;
    for (name, render) in FILES {
        folder.write(name, |out| {
            record.read(|members| render(class, members, out))
        })?;
    }
    let drafts = folder.draft(Folder::FEEDBACK);
    let mut table = Table::new(class);
    let written = record.read(|members| {
        std::fs::create_dir_all(&drafts)?;
        for member in members {
            let member = member?;
            std::fs::write(
                drafts.join(format!("{}.txt", member.slug)),
                feedback::text(class, &member),
            )?;
            table.add(&member);
        }
        Ok(())
    });
    written.map_err(failed("write", &folder.path.join(Folder::FEEDBACK)))?;
    folder.publish(Folder::FEEDBACK)?;

    let mut text = table.text();
    let mut names = vec![
        Folder::REPORT,
        Folder::GRADES,
        Folder::RESULTS,
        "feedback/",
        "sources/",
    ];
    if let Some(gradebook) = gradebook {
        folder.write(Folder::GRADEBOOK, |out| {
            text += &section("gradebook", &gradebook.fill(&record, out)?, usize::MAX);
            Ok(())
        })?;
        names.push(Folder::GRADEBOOK);
    } else if folder.path.join(Folder::GRADEBOOK).exists() {
        text += &section(
            "gradebook",
            &[
                "gradebook.csv is from an earlier run; give --gradebook to fill it in again"
                    .to_owned(),
            ],
            1,
        );
    }
    // Without a readable earlier record there is nothing to compare with, and nothing is lost.
    if let Ok(found) = Record::last(folder).and_then(|last| record.changes_since(&last)) {
        text += &changes(&found);
    }
    text += &format!(
        "\n{}wrote {} in {}\n",
        table.totals(),
        names.join(", "),
        shown(&folder.path)
    );
    let status = if table.has_judge_error() {
        Status::JudgeFailed
    } else {
        Status::Success
    };
    Stream::Stdout.print(&text);
    record.keep(folder)?;
    Ok(status)
}
