//! Mistakes in a user's files, each drawn under the line that holds it.

use std::ops::Range;
use std::os::unix::ffi::OsStrExt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::layout::SCREEN_WIDTH;
use crate::model::text::visible;
use crate::model::{Diagnostic, Diagnostics, Location};

pub fn diagnostics(diagnostics: &Diagnostics) -> String {
    let drawn: Vec<String> = diagnostics.0.iter().map(draw).collect();
    drawn.join("\n")
}

fn draw(diagnostic: &Diagnostic) -> String {
    let help = diagnostic
        .help
        .as_deref()
        .map(|help| visible_around(help, "\n"));
    let title = Level::ERROR.primary_title(visible_around(&diagnostic.message, "\n"));
    let group = Group::with_title(title);
    let group = match &diagnostic.location {
        Some(location) => {
            let (number, line, span) = first_line(location);
            let snippet = Snippet::source(line)
                .path(visible(location.file.as_os_str().as_bytes()))
                .line_start(number)
                .annotation(AnnotationKind::Primary.span(span).label(help));
            group.element(snippet)
        }
        None => group.elements(help.map(|help| Level::HELP.message(help))),
    };
    Renderer::styled().term_width(SCREEN_WIDTH).render(&[group]) + "\n"
}

/// The number of the line on which the span starts, that line made visible, and the span in it.
fn first_line(location: &Location) -> (usize, String, Range<usize>) {
    let source = &*location.source;
    let start = source.floor_char_boundary(location.span.start);
    let (before, rest) = source.split_at(start);
    let rest = rest.lines().next().unwrap_or("");
    let (marked, after) =
        rest.split_at(rest.ceil_char_boundary(location.span.end.saturating_sub(start)));
    let lead = before
        .trim_start_matches('\u{feff}')
        .rsplit('\n')
        .next()
        .unwrap_or("");
    // The renderer lines tabs up itself, and counts each as one column.
    let [lead, marked, after] = [lead, marked, after].map(|part| visible_around(part, "\t"));
    (
        before.matches('\n').count() + 1,
        format!("{lead}{marked}{after}\n"),
        lead.len()..lead.len() + marked.len(),
    )
}

fn visible_around(text: &str, kept: &str) -> String {
    text.split(kept).map(visible).collect::<Vec<_>>().join(kept)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::examples::plain;

    fn at(source: &str, span: Range<usize>) -> Diagnostic {
        let file = "problems/sum/problem.toml".into();
        Diagnostic::new("unknown key `tme`").at(Location {
            file,
            source: source.into(),
            span,
        })
    }

    #[test]
    fn each_mistake_points_at_its_line_and_names_the_mend() {
        let all = Diagnostics(vec![
            at("[limits]\r\ntme = \"1s\"\r\n", 10..13).help("did you mean `time`?"),
            Diagnostic::new("testcases/sum/\x1b.in has no answer").help("add its .out file"),
        ]);
        assert_eq!(
            plain(&diagnostics(&all)),
            r#"error: unknown key `tme`
 --> problems/sum/problem.toml:2:1
  |
2 | tme = "1s"
  | ^^^ did you mean `time`?

error: testcases/sum/\x1b.in has no answer
 |
 = help: add its .out file
"#
        );
    }

    #[test]
    fn any_span_in_any_text_is_drawn_without_control_characters() {
        let wide = "김".repeat(90);
        for source in ["", "\n", "\u{feff}a\t김\x07\r\n\n\u{9b}e\u{301}\r", &wide] {
            let offsets = || (0..20).chain([130, 268, 270, usize::MAX]);
            for span in offsets().flat_map(|start| offsets().map(move |end| start..end)) {
                let text = diagnostics(&at(source, span).into());
                assert!(text.contains("problem.toml:"), "{text}");
                assert!(!text.contains(['\x07', '\r', '\u{9b}']), "{text:?}");
            }
        }
    }
}
