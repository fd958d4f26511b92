//! Reads just enough of a Java source to name its file, the class to start and the classes it needs.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex_lite::Regex;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// The public type, which javac demands as the file's name.
    pub file_stem: Option<String>,
    /// With its package, as `java` takes it.
    pub main_class: Option<String>,
    /// The capitalised names that it uses and does not declare. A neighbour needs no import.
    pub needs: HashSet<String>,
}

/// Comments and literals come first, so that what is inside them is not taken for a word.
static TOKEN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"(?s)//[^\n\r]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\w$.\x{80}-\x{10ffff}]+|\S"#).ok()
});

pub fn outline(source: &str) -> Outline {
    let tokens = TOKEN
        .iter()
        .flat_map(|token| token.find_iter(source))
        .map(|token| token.as_str());
    let tokens: Vec<&str> = tokens
        .filter(|token| !token.starts_with("//") && !token.starts_with("/*"))
        .collect();

    let (mut package, mut public, mut is_public) = (String::new(), None, false);
    // For each open brace, the type that it opens.
    let mut blocks: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut own) = (None, HashSet::new());
    let mut starts: Vec<Vec<&str>> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let next = |distance: usize| tokens.get(index + distance).copied().unwrap_or_default();
        match *token {
            "package" if blocks.is_empty() && next(1).split('.').all(is_name) => {
                package = format!("{}.", next(1))
            }
            "public" if blocks.is_empty() => is_public = true,
            "class" | "interface" | "enum" | "record" if is_name(next(1)) => {
                declared = Some(next(1));
                own.insert(next(1));
                if blocks.is_empty() && std::mem::take(&mut is_public) {
                    public = public.or(declared);
                }
            }
            "void" if next(1) == "main" && next(2) == "(" => {
                starts.push(blocks.iter().flatten().copied().collect())
            }
            "{" => blocks.push(declared.take()),
            "}" => drop(blocks.pop()),
            _ => {}
        }
    }
    let rank = |path: &&Vec<&str>| {
        (
            path.len(),
            path.first().copied() != public,
            path.first() != Some(&"Main"),
        )
    };
    let main_class = starts
        .iter()
        .filter(|path| !path.is_empty())
        .min_by_key(rank)
        .map(|path| path.join("$"));
    let main_class = main_class
        .or(public.map(str::to_owned))
        .map(|class| format!("{package}{class}"));
    let needs = (tokens
        .iter()
        .filter(|token| !token.starts_with(['"', '\''])))
    .flat_map(|token| token.split('.'))
    .filter(|name| name.starts_with(char::is_uppercase) && !own.contains(name));
    Outline {
        file_stem: public.map(str::to_owned),
        main_class,
        needs: needs.map(str::to_owned).collect(),
    }
}

/// Also keeps what is taken from a source from leading out of a folder.
fn is_name(token: &str) -> bool {
    !token.is_empty()
        && token.len() <= 200
        && token
            .chars()
            .all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '$'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(source: &str) -> (Option<String>, Option<String>) {
        let outline = outline(source);
        (outline.file_stem, outline.main_class)
    }

    #[test]
    fn the_class_with_main_starts_whatever_comes_before_it() {
        let source = r#"package a.b; // public class Comment {
            class Helper { String s = "class Text { void main("; char c = '{'; Object o = Helper.class; }
            public final class Sum { static class Inner {} public static void main(String[] a) {} }"#;
        assert_eq!(names(source), (Some("Sum".into()), Some("a.b.Sum".into())));
    }

    #[test]
    fn a_class_is_needed_where_code_names_it_and_the_file_lacks_it() {
        let source = r#"class A { A a; int n = new Pile().top(Util.of("x.Text")); } // Old"#;
        let needs = HashSet::from(["Pile", "Util"].map(String::from));
        assert_eq!(outline(source).needs, needs);
    }

    #[test]
    fn main_may_be_in_a_class_that_is_not_public_or_is_nested() {
        assert_eq!(
            names("class 합 { static public void main(String... a) {} }"),
            (None, Some("합".into()))
        );
        let nested = "public class A { static class B { public static void main(String[] a) {} } }";
        assert_eq!(names(nested), (Some("A".into()), Some("A$B".into())));
    }
}
