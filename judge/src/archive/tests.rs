use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::fs::PermissionsExt;

use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use super::*;

const LIMITS: Limits = Limits {
    entries: 5,
    bytes: 1000,
};

/// A content that opens with `->` is a link's target, and one that opens with `#!` is executable.
fn zipped(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        let mode = if content.starts_with("#!") {
            0o755
        } else {
            0o644
        };
        let options = SimpleFileOptions::default().unix_permissions(mode);
        if let Some(target) = content.strip_prefix("->") {
            zip.add_symlink(*name, target, options).unwrap();
        } else {
            zip.start_file(*name, options).unwrap();
            zip.write_all(content.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

/// Unpacks into `out`, in the folder that is returned.
fn unpacked(archive: &[u8]) -> (TempDir, Result<(), String>) {
    let folder = TempDir::new().unwrap();
    let [file, out] = ["archive", "out"].map(|name| folder.path().join(name));
    fs::write(&file, archive).unwrap();
    fs::create_dir(&out).unwrap();
    let result = unpack(&file, &out, LIMITS).map_err(|error| error.to_string());
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    (folder, result)
}

#[test]
fn links_inside_and_executable_bits_are_kept() {
    let (folder, result) = unpacked(&zipped(&[
        ("b/1.in", "->../a/1.in"),
        ("a\\1.in", "7"),
        ("run", "#!"),
    ]));
    assert_eq!(result, Ok(()));
    let out = folder.path().join("out");
    assert_eq!(fs::read_to_string(out.join("b/1.in")).unwrap(), "7");
    let runs = |name| out.join(name).metadata().unwrap().permissions().mode() & 0o100 != 0;
    assert!(runs("run") && !runs("a/1.in"));
}

#[test]
fn what_leads_out_or_passes_a_limit_is_refused() {
    let large = "x".repeat(600);
    for (entries, why) in [
        (&[("../x", "")][..], "../x leads out"),
        (&[("l", "->..")], "l is a link to nothing"),
        (&[("l", "->.."), ("l/x", "")], "l cannot be made a link"),
        (
            &[("here", "->."), ("l", "->here/../archive")],
            "l is a link to nothing",
        ),
        (&[("a", &large), ("b", &large)], "more than 1000 bytes"),
        (
            &["1", "2", "3", "4", "5", "6"].map(|name| (name, "")),
            "more than 5 files",
        ),
    ] {
        let (folder, result) = unpacked(&zipped(entries));
        assert!(
            result.as_ref().is_err_and(|error| error.contains(why)),
            "{result:?}"
        );
        assert!(!folder.path().join("out/l").is_symlink());
    }
}

#[test]
fn a_tar_file_is_read_with_long_names_and_refused_when_cut() {
    let name = format!("{}/a", "d".repeat(150));
    let mut tar = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_gnu();
    header.set_size(3);
    tar.append_data(&mut header, &name, &b"abc"[..]).unwrap();
    let tar = tar.into_inner().unwrap();
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packed.write_all(&tar).unwrap();
    for archive in [&tar, &packed.finish().unwrap()] {
        let (folder, _) = unpacked(archive);
        assert_eq!(
            fs::read(folder.path().join("out").join(&name)).unwrap(),
            b"abc"
        );
    }
    assert_eq!(
        unpacked(&tar[..3 * 512 + 1]).1,
        Err("it is damaged".to_owned())
    );
}
