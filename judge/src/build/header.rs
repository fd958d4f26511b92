//! A precompiled `<bits/stdc++.h>`, which is most of the work in a contest program's build.
//!
//! It is only an offer: GCC reads the real header where the precompiled one does not fit, and a
//! build goes on without it when it cannot be made.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Builder;
use super::compile::Job;
use super::once::OnceMap;
use super::sources::{BINARY_NAME, Sources};
use super::toolchain::Toolchain;
use crate::sandbox::Runner;

const HEADER: &str = "bits/stdc++.h";
/// Making it takes about as long as this many builds save.
const WORTH_IT_FROM: usize = 5;
/// GCC instantiates a precompiled header's templates again in every build, and these parts, which
/// few programs use, cost a fifth of one. Each has its include guard, and words of which every name
/// that it declares holds one.
const HEAVY: [(&str, &[&str]); 3] = [
    ("_GLIBCXX_FILESYSTEM", &["filesystem"]),
    (
        "_GLIBCXX_FUTURE",
        &["future", "promise", "async", "launch", "packaged_task"],
    ),
    (
        "_GLIBCXX_REGEX",
        &["regex", "smatch", "cmatch", "sub_match", "match_results"],
    ),
];

#[derive(Default)]
pub struct Precompiled {
    expected: AtomicUsize,
    folders: OnceMap<blake3::Hash, Option<PathBuf>>,
}

impl Precompiled {
    pub fn expect(&self, programs: usize) {
        self.expected.fetch_add(programs, Ordering::Relaxed);
    }
}

impl Builder {
    pub(super) fn offer_header(
        &self,
        runner: &mut Runner<'_>,
        sources: &Sources,
        toolchain: &Toolchain,
        job: &mut Job,
    ) {
        let is_gcc = sources.language.compile[0]
            .replace("clang++", "")
            .contains("g++");
        if is_gcc
            && mentions(sources, HEADER)
            && let Some(folder) = self.precompiled(runner, sources, toolchain)
        {
            job.command.extend(["-I".into(), folder.clone().into()]);
            job.readable.push(folder);
        }
    }

    fn precompiled(
        &self,
        runner: &mut Runner<'_>,
        like: &Sources,
        toolchain: &Toolchain,
    ) -> Option<PathBuf> {
        let name = format!("all.{}", like.language.extensions.first()?);
        let header = Sources::of_text(&like.language, false, &[(&name, &text_for(like))]).ok()?;
        let key = blake3::keyed_hash(header.key(toolchain).as_bytes(), HEADER.as_bytes());
        if self.header.expected.load(Ordering::Relaxed) < WORTH_IT_FROM {
            return self.cache.find(&key)?.ok();
        }
        self.header.folders.get(key, || {
            if let Some(found) = self.cache.find(&key) {
                return found.ok();
            }
            let mut job = Job::of(&header, toolchain);
            // It is several builds' work, and every later one waits for it or goes without.
            job.time *= 5;
            job.command
                .splice(1..1, ["-c", "-x", "c++-header"].map(Into::into));
            let compiled = self
                .run_compiler(runner, &job, &header.files, false)
                .ok()
                .filter(|compiled| compiled.succeeded())?;
            let precompiled = compiled.workspace.open(BINARY_NAME)?;
            let stored = self.cache.store(&key, |draft| {
                // A second `#include`, or one that follows other code, needs a text here.
                draft.add(
                    Path::new(HEADER),
                    format!("#include_next <{HEADER}>\n").as_bytes(),
                )?;
                draft.add(Path::new(&format!("{HEADER}.gch")), precompiled)
            });
            stored.ok()
        })
    }
}

fn mentions(sources: &Sources, word: &str) -> bool {
    (sources.files.values()).any(|text| memchr::memmem::find(text, word.as_bytes()).is_some())
}

/// What to precompile. The heavy parts stay out only for a program that cannot tell, and a
/// library's header can still include them.
fn text_for(sources: &Sources) -> String {
    let whole = format!("#include <{HEADER}>\n");
    let mut words = HEAVY.iter().flat_map(|(_, words)| *words);
    if words.any(|word| mentions(sources, word)) {
        return whole;
    }
    HEAVY.iter().fold(whole, |text, (guard, _)| {
        format!("#define {guard}\n{text}#undef {guard}\n")
    })
}
