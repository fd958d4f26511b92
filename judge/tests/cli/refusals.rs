//! Input just past each limit in docs/limits.md. Large files are sparse, so none is really written.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;

use crate::harness::{Project, SUM_RS, SUM_SH};
use crate::machines::{Machine, Namespaces};

const MIB: u64 = 1 << 20;

impl Project {
    fn sparse(self, path: &str, length: u64) -> Self {
        self.write(path, "");
        let file = File::create(self.path(path)).unwrap();
        file.set_len(length).unwrap();
        self
    }

    /// Links make `folder` hold 60 × 60 × 60 files.
    fn teeming(self, folder: &str, store: &str) -> Self {
        for level in [folder, &format!("{store}/middle")] {
            fs::create_dir_all(self.path(level)).unwrap();
        }
        for n in 0..60 {
            self.write(format!("{store}/last/{n}"), "");
            let link = |to: &str, from: String| symlink(self.path(store).join(to), self.path(from));
            link("last", format!("{store}/middle/{n}")).unwrap();
            link("middle", format!("{folder}/{n}")).unwrap();
        }
        self
    }
}

fn solved() -> Project {
    Project::sum().solution("reference", SUM_SH)
}

/// A tar.gz of these entries, whose headers claim sizes that their content may not have.
fn packed(entries: impl IntoIterator<Item = (String, u64)>) -> Vec<u8> {
    let mut out = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    for (name, size) in entries {
        let mut header = tar::Header::new_gnu();
        header.set_path(name).unwrap();
        header.set_size(size);
        header.set_mode(0o644);
        header.set_cksum();
        out.write_all(header.as_bytes()).unwrap();
    }
    out.finish().unwrap()
}

#[test]
fn a_spec_past_a_limit_is_refused() {
    let format = |text: String| format!("[input]\nformat = '''\n{text}\n'''");
    let groups = (0..257).map(|n| format!("[[groups]]\nname = 'g{n}'\npoints = 1\n"));
    let nested = (0..17).map(|depth| format!("{}repeat 1:\n", "  ".repeat(depth)));
    let specs = [
        (" ".repeat((256 << 10) + 1), "256 KiB at most"),
        (
            format!("a = {}{}", "[".repeat(81), "]".repeat(81)),
            "recurs",
        ),
        (groups.collect(), "256 groups at most"),
        ("points = 1000000001".into(), "1000000000"),
        ("limits.time = '25h'".into(), "1ms to 24h"),
        ("limits.memory = '1025GiB'".into(), "1024 GiB"),
        ("limits.processes = 32769".into(), "32768"),
        (format(format!("int 0..1{}", "+1".repeat(250))), "500 words"),
        (
            format(nested.collect::<String>() + &"  ".repeat(17) + "int 0..1"),
            "16 may lie inside",
        ),
        (format(format!("int 0..2{}", "0".repeat(36))), "10^36"),
        (format("real 0..1 with 19 decimals".into()), "1 to 18"),
    ];
    for (spec, limit) in specs {
        let ran = solved().spec(&spec).judge(["test"]);
        ran.exits(2).says("problem.toml").says(limit);
    }
}

#[test]
fn an_argument_past_a_limit_is_refused() {
    let project = solved().file("new.in", "2 2\n");
    let (id, name) = ("a".repeat(65), "a".repeat(201));
    let calls: [(&[&str], &str); 8] = [
        (&["gen", "sum", "--count", "10001"], "10000"),
        (&["new", &id], "64 bytes"),
        (&["add", "sum", "new.in", "--name", &name], "200 bytes"),
        (&["audit", "--trials", "1000001"], "1000000"),
        (&["test", "--jobs", "1025"], "1024"),
        (&["test", "--time-factor", "1001"], "1000"),
        (&["test", "--shard", "1/1001"], "1000"),
        (&["grade", ".", "--out", "out", "--slurm", "1001"], "1000"),
    ];
    for (call, limit) in calls {
        project.judge(call).exits(2).says(limit);
    }
}

#[test]
fn cases_past_a_limit_are_refused() {
    let project = solved().teeming("testcases/sum/many", "store");
    project.judge(["test"]).exits(2).says("more than 200000");
    let project = solved().sparse("huge.in", 512 * MIB + 1);
    let ran = project.judge(["add", "sum", "huge.in"]);
    ran.exits(2).says("huge.in").says("512 MiB");
}

#[test]
fn an_input_too_large_to_generate_is_refused() {
    let project = solved().spec(
        "[input]\nformat = 'repeat 20000001:\n  int 0..1'"
            .replace('\'', "'''")
            .as_str(),
    );
    project.judge(["gen", "sum"]).exits(2).says("20000000");
}

#[test]
fn a_program_past_a_limit_is_a_compile_error() {
    let many = (0..1001).fold(Project::sum(), |project, n| {
        project.file(format!("program/{n}.rs"), "")
    });
    let large = Project::sum().sparse("program/main.rs", 256 * MIB + 1);
    for project in [many, large] {
        let ran = project.judge(["run", "sum", "program", "--json", "-"]);
        ran.gets("CE").says("1000 files and 256 MiB at most");
    }
}

#[test]
fn folders_nested_past_the_limit_are_too_much_output_without_namespaces() {
    let machine = Machine {
        is_root: false,
        namespaces: Namespaces::Denied,
        landlock: 6,
    };
    if !machine.is_possible() {
        return;
    }
    for (depth, verdict) in [(64, "AC"), (65, "OLE")] {
        let program = format!("{SUM_SH}mkdir -p {}\n", "a/".repeat(depth));
        let project = Project::sum().file("deep", program);
        machine
            .judge(&project, &["run", "sum", "deep", "--json", "-"])
            .gets(verdict);
    }
}

#[test]
fn an_upload_past_a_limit_is_left_out_and_the_rest_are_graded() {
    let course = || Project::sum().file("class/other/sum", SUM_SH);
    let heavy = (0..5).fold(course(), |project, n| {
        project.sparse(&format!("class/one/{n}.dat"), 13 * MIB)
    });
    let long = format!(
        "class/one/{}a.rs",
        format!("{}/", "a".repeat(99)).repeat(10)
    );
    // Members of a gzip file may follow one another, which makes 257 MiB of zeros cheap.
    let mut zeros = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    zeros.write_all(&[0; 1 << 20]).unwrap();
    let endless = [
        packed([("target/a".to_owned(), 257 * MIB)]),
        zeros.finish().unwrap().repeat(257),
    ]
    .concat();
    let uploads = [
        (course().file("class/one/a.tgz", endless), "256 MiB"),
        (heavy, "64 MiB at most"),
        (course().file(long, ""), "1000 bytes"),
    ];
    for (project, limit) in uploads {
        let ran = project.judge(["grade", "class", "--out", "out"]);
        ran.exits(0).says("1 with full marks");
        assert!(project.read("out/results.json").contains(limit), "{limit}");
    }
}

#[test]
fn a_table_past_the_limit_is_refused() {
    let project = Project::sum()
        .file("class/one/sum", SUM_SH)
        .sparse("table.csv", 32 * MIB + 1);
    for option in ["--gradebook", "--adjustments"] {
        let ran = project.judge(["grade", "class", "--out", "out", option, "table.csv"]);
        ran.exits(2).says("table.csv is larger than 32 MiB");
    }
}

#[test]
fn a_header_is_looked_for_in_the_first_rows_of_a_table() {
    for (titles, status) in [(29, 0), (30, 2)] {
        let table = "title,\n".repeat(titles) + "student,score\none,5\n";
        let project = Project::sum()
            .file("class/one/sum", SUM_SH)
            .file("table.csv", table);
        project
            .judge([
                "grade",
                "class",
                "--out",
                "out",
                "--adjustments",
                "table.csv",
            ])
            .exits(status);
    }
}

#[test]
fn a_reference_past_the_limit_is_not_mutated() {
    let long = format!("{SUM_RS}{}", "\n".repeat(256 << 10));
    let project = Project::sum().solution("reference.rs", long);
    project.judge(["audit"]).says("longer than 256 KiB");
}

#[test]
fn a_package_past_a_limit_is_refused() {
    let package = || {
        Project::empty()
            .file("judge.toml", "")
            .file("p/problem.yaml", "name: P\n")
            .file("p/data/secret/1.in", "1\n")
            .file("p/data/secret/1.ans", "1\n")
    };
    let deep = format!("p/data/secret/{}1.in", "a/".repeat(32));
    let huge = packed([("p/1.in".to_owned(), (4 << 30) + 1)]);
    let packages = [
        (
            package().sparse("p/problem.yaml", 16 * MIB + 1),
            "p",
            "16 MiB",
        ),
        (package().file(deep, ""), "p", "32 deep"),
        (
            package().teeming("p/data/secret/many", "p/store"),
            "p",
            "200000",
        ),
        (package().file("p.tgz", huge), "p.tgz", "4 GiB"),
    ];
    for (project, path, limit) in packages {
        project.judge(["import", path]).exits(2).says(limit);
        assert!(!project.path("problems/p").exists());
    }
}
