//! Programs of several files: folders as students and their tools leave them, and drivers.

use crate::harness::{Project, SUM_RS, SUM_SH, needs};

const MANIFEST: &str = "[package]\nname = \"sum\"\nedition = \"2021\"\n";

#[test]
fn a_folder_starts_in_the_file_that_uses_the_others() {
    needs!("python3");
    let project = Project::sum()
        .file("py/solve.py", "import helper\nprint(helper.X)")
        .file("py/helper.py", "X = 3");
    project.judge(["run", "sum", "py"]).exits(0);
    project.write("py/other.py", "print(4)");
    project
        .judge(["run", "sum", "py"])
        .exits(1)
        .says("could start in other.py or in solve.py");
    let project = project
        .file("rs/app.rs", "mod three; fn main() { three::print() }")
        .file("rs/three.rs", "pub fn print() { println!(\"3\") }");
    project.judge(["run", "sum", "rs"]).exits(0);
}

#[test]
fn a_c_folder_builds_as_its_makefile_would_build_it() {
    needs!("gcc", "g++");
    for extension in ["c", "cpp"] {
        let source = |name: &str| format!("hw/src/{name}.{extension}");
        let main = format!(
            "#include <stdio.h>\n#include \"two.h\"\n#include \"one.{extension}\"\n/*\n#include \"two.{extension}\"\n*/\nint main() {{ printf(\"%d\", one() + two()); }}"
        );
        let project = Project::sum()
            .file("hw/include/two.h", "int two(void);")
            .file(source("main"), main)
            .file(source("one"), "int one(void) { return 1; }")
            .file(source("two"), "int two(void) { return 2; }")
            .file(source("check"), "int main() { return 1; }");
        project.judge(["run", "sum", "hw"]).exits(0);
    }
}

#[test]
fn a_tools_folder_is_known_by_its_content() {
    needs!("python3");
    let project = Project::sum()
        .file("py/main.py", "from target import X\nprint(X)")
        .file("py/target/__init__.py", "X = 3")
        .file("py/env/pyvenv.cfg", "");
    (0..1001).for_each(|n| project.write(format!("py/env/lib/{n}.py"), ""));
    project.judge(["run", "sum", "py"]).exits(0);
}

#[test]
fn cases_inside_the_submissions_folder_are_no_part_of_it() {
    needs!("python3");
    let peeks = "import os\nprint(open(os.path.dirname(__file__) + '/test/1.out').read())";
    let project = Project::empty()
        .file("test/1.in", "1 2\n")
        .file("test/1.out", "3\n")
        .file("main.py", peeks);
    project
        .judge(["run", ".", "."])
        .exits(1)
        .says("FileNotFoundError");
}

#[test]
fn a_cargo_project_may_be_wrapped_in_folders() {
    let project = Project::sum()
        .file("zip/notes.txt", "")
        .file("zip/hw/Cargo.toml", MANIFEST)
        .file("zip/hw/src/lib.rs", "pub const X: u8 = 3;")
        .file(
            "zip/hw/src/main.rs",
            "fn main() { println!(\"{}\", sum::X) }",
        );
    project.judge(["run", "sum", "zip"]).exits(0);
}

#[test]
fn a_spec_restricts_languages_and_supplies_drivers() {
    needs!("gcc", "python3");
    let project = Project::sum()
        .spec("languages = [\"c\", \"python\"]\ninclude = [\"main.c\", \"driver.py\"]");
    project.write(
        "problems/sum/main.c",
        "#include <stdio.h>\nint add(int, int);\nint main() { printf(\"%d\", add(1, 2)); }",
    );
    project.write(
        "problems/sum/driver.py",
        "from solution import add\nprint(add(1, 2))",
    );
    project
        .submit("main.c", "int add(int a, int b) { return a + b; }")
        .gets("AC");
    project
        .submit(
            "mine.py",
            "def add(a, b): return a + b\nif __name__ == '__main__': print('my own test')",
        )
        .gets("AC");
    project
        .submit("add.py", "def add(a, b): return a + b")
        .gets("AC");
    project
        .submit(
            "own.c",
            "int add(int a, int b) { return a + b; }\nint main() { return 1; }",
        )
        .gets("AC");
    project
        .submit("sum.rs", SUM_RS)
        .gets("CE")
        .says("takes c or python, not rust");
    project.submit("sum", SUM_SH).gets("CE");
}

#[test]
fn a_driver_is_the_start_of_a_folder_and_of_a_cargo_project() {
    let source =
        "pub fn add(a: u8, b: u8) -> u8 { a + b }\nfn main() { println!(\"my own test\") }";
    let project = Project::sum()
        .spec("include = [\"driver.rs\"]")
        .file(
            "problems/sum/driver.rs",
            "mod solution; fn main() { println!(\"{}\", solution::add(1, 2)) }",
        )
        .file("folder/mine.rs", source)
        .file("crate/Cargo.toml", MANIFEST)
        .file("crate/src/main.rs", source);
    project.judge(["run", "sum", "folder"]).exits(0);
    project.judge(["run", "sum", "crate"]).exits(0);
    project
        .submit("bad.rs", "pub fn add() { c }")
        .gets("CE")
        .says("--> bad.rs:1");
}
