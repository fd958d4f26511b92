//! Writes the JSON Schemas of both TOML files, and checks that they know every key.

use serde_json::{Map, Value, json};

use super::keys::{self, Keys};

/// A table with exactly these keys, each with its description and its schema.
fn table<const N: usize>(keys: &Keys, entries: [(&str, &str, Value); N]) -> Value {
    let mut names = entries.each_ref().map(|(name, ..)| *name);
    let mut known = keys.names.to_vec();
    names.sort_unstable();
    known.sort_unstable();
    assert_eq!(
        names[..],
        known,
        "the schema and the reader must know the same keys"
    );
    let properties = entries.map(|(name, description, mut schema)| {
        schema["description"] = description.into();
        (name.to_owned(), schema)
    });
    json!({"type": "object", "additionalProperties": false, "properties": Map::from_iter(properties)})
}

fn requiring(names: &[&str], mut table: Value) -> Value {
    table["required"] = json!(names);
    table
}

fn map_of(values: Value) -> Value {
    json!({"type": "object", "additionalProperties": values})
}

/// A list of one needs no brackets.
fn list_of(item: Value) -> Value {
    json!({"anyOf": [item, {"type": "array", "items": item}]})
}

fn text() -> Value {
    json!({"type": "string"})
}

fn flag() -> Value {
    json!({"type": "boolean"})
}

fn amount() -> Value {
    json!({"type": "number", "minimum": 0})
}

fn quantity(example: &str) -> Value {
    json!({"type": ["string", "number"], "examples": [example]})
}

fn one_of(words: &[&str]) -> Value {
    json!({"enum": words})
}

fn limits() -> Value {
    let [time, wall, memory, output, processes] = [
        (
            "time",
            "CPU time for one case. A bare number is seconds. Default 2s.",
            quantity("1s"),
        ),
        (
            "wall",
            "Elapsed time for one case. Default 2 × time + 1s.",
            quantity("5s"),
        ),
        (
            "memory",
            "Resident memory. A bare number is MiB. Default 256MiB.",
            quantity("256MiB"),
        ),
        (
            "output",
            "Standard output. A bare number is MiB. Default 64MiB.",
            quantity("64MiB"),
        ),
        (
            "processes",
            "Processes and threads alive at once. Default 64.",
            json!({"type": "integer", "minimum": 1}),
        ),
    ];
    let own = table(
        &keys::LANGUAGE_LIMITS,
        [&time, &wall, &memory, &output, &processes].map(Clone::clone),
    );
    let language = (
        "language",
        "Limits for one language, by its name.",
        map_of(own),
    );
    table(
        &keys::LIMITS,
        [time, wall, memory, output, processes, language],
    )
}

fn check() -> Value {
    let bounds = table(
        &keys::TOLERANCE,
        [
            ("absolute", "The greatest difference.", amount()),
            (
                "relative",
                "The greatest difference, as a share of the answer.",
                amount(),
            ),
        ],
    );
    table(
        &keys::CHECK,
        [
            (
                "mode",
                "How an output is compared with its answer. Default lines.",
                one_of(&["lines", "tokens", "unordered", "exact", "kattis"]),
            ),
            ("ignore_case", "Whether letter case is ignored.", flag()),
            (
                "tolerance",
                "How far a number may be off, absolutely or relatively.",
                json!({"anyOf": [amount(), bounds, {"const": false}]}),
            ),
            (
                "program",
                "The checker or interactor, relative to this file.",
                text(),
            ),
            (
                "protocol",
                "How the program is called, and how it answers.",
                one_of(&["testlib", "kattis", "cms"]),
            ),
            (
                "interactive",
                "Whether the program talks to the submission.",
                flag(),
            ),
            (
                "flags",
                "Options of the kattis mode, or arguments of a kattis program.",
                list_of(text()),
            ),
            (
                "flags_for",
                "Other flags for a case or a folder of cases, by its name.",
                map_of(list_of(text())),
            ),
            (
                "score",
                "What the program's partial scores count, or the score that is full marks.",
                json!({"anyOf": [one_of(&["auto", "points", "share", "percent", "ignored"]), amount()]}),
            ),
            (
                "time",
                "CPU time that the program has for one case.",
                quantity("10s"),
            ),
            (
                "then",
                "The checker that reads a testlib interactor's output.",
                text(),
            ),
        ],
    )
}

fn input() -> Value {
    let validator = requiring(
        &["program"],
        table(
            &keys::VALIDATOR,
            [
                ("program", "Its source, relative to this file.", text()),
                (
                    "protocol",
                    "Whose exit status it uses for a valid input.",
                    one_of(&["testlib", "kattis"]),
                ),
                ("flags", "Its arguments.", list_of(text())),
            ],
        ),
    );
    table(
        &keys::INPUT,
        [
            (
                "raw",
                "Whether programs get the input as it is stored, with its line ends and BOM.",
                flag(),
            ),
            ("format", "The input's shape and bounds.", text()),
            (
                "validator",
                "Programs that read an input on stdin and say whether it is valid.",
                list_of(json!({"anyOf": [text(), validator]})),
            ),
            (
                "generator",
                "A program that prints one input. Its first argument is a seed.",
                text(),
            ),
            (
                "file",
                "A file in the working folder that holds the input too.",
                text(),
            ),
            (
                "output_file",
                "A file in the working folder that takes the place of stdout.",
                text(),
            ),
        ],
    )
}

fn group() -> Value {
    requiring(
        &["name", "points"],
        table(
            &keys::GROUP,
            [
                ("name", "A folder under testcases/<id>/.", text()),
                ("points", "What the group is worth.", amount()),
                (
                    "scoring",
                    "All or nothing, which is the default, or a share for each case.",
                    one_of(&["all", "each"]),
                ),
                (
                    "requires",
                    "Groups that must pass for this one to score.",
                    list_of(text()),
                ),
            ],
        ),
    )
}

fn language() -> Value {
    table(
        &keys::LANGUAGE,
        [
            (
                "extensions",
                "Those of its sources, without the dot.",
                list_of(text()),
            ),
            (
                "compile",
                "The command that builds or checks a program.",
                list_of(text()),
            ),
            ("run", "The command that starts a program.", list_of(text())),
            (
                "locate",
                "Arguments that make the tool print where it is really installed.",
                list_of(text()),
            ),
            (
                "entry",
                "A regular expression that matches the source in which a program starts.",
                text(),
            ),
            (
                "paths",
                "Further files and folders that the toolchain may read.",
                list_of(text()),
            ),
            (
                "environment",
                "Variables for the compiler and the program.",
                map_of(text()),
            ),
            (
                "time_factor",
                "Scales the time limit of problems that set none for this language.",
                amount(),
            ),
            (
                "memory_allowance",
                "What the runtime may use on top of the memory limit.",
                quantity("64MiB"),
            ),
            (
                "out_of_memory",
                "Texts on stderr that turn a crash into MLE.",
                list_of(text()),
            ),
            (
                "install",
                "What to install when the tool is missing.",
                text(),
            ),
        ],
    )
}

fn version() -> (&'static str, &'static str, Value) {
    (
        "version",
        "The version of this format.",
        json!({"const": 1}),
    )
}

fn problem() -> Value {
    let verdict = one_of(&["AC", "WA", "TLE", "MLE", "OLE", "RE", "CE"]);
    table(
        &keys::PROBLEM,
        [
            version(),
            ("title", "The problem's name for people.", text()),
            ("source", "Where the problem comes from.", text()),
            (
                "points",
                "What the problem is worth. Default 100.",
                amount(),
            ),
            (
                "languages",
                "Those that a submission may use, with \"binary\" for executables. Default all.",
                list_of(text()),
            ),
            (
                "include",
                "Files that are laid over every submission before it is built.",
                list_of(text()),
            ),
            (
                "files",
                "Files that are readable in the working folder of every run.",
                list_of(text()),
            ),
            ("limits", "What one run may use.", limits()),
            ("check", "How an output is judged.", check()),
            ("input", "The rules of the input.", input()),
            (
                "groups",
                "Folders of cases that are scored together.",
                list_of(group()),
            ),
            (
                "solutions",
                "Files under solutions/<id>/ that must fail, and how.",
                map_of(list_of(verdict)),
            ),
        ],
    )
}

fn project() -> Value {
    table(
        &keys::PROJECT,
        [
            version(),
            ("limits", "The default for every problem.", limits()),
            ("check", "The default for every problem.", check()),
            (
                "languages",
                "Changes to built-in languages, and new ones, by name.",
                map_of(language()),
            ),
        ],
    )
}

#[test]
fn the_committed_schemas_are_current() {
    for (name, title, mut schema) in [
        ("problem", super::SPEC_FILE, problem()),
        ("project", super::PROJECT_FILE, project()),
    ] {
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        schema["title"] = title.into();
        crate::committed::assert_schema(name, &schema);
    }
}
