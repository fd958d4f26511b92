//! A precompiled `<bits/stdc++.h>`, which is most of the work in a contest program's build.
//!
//! It is only an offer: GCC reads the real header where the precompiled one does not fit, and a
//! build goes on without it while it is being made, or when it cannot be. A build that
//! fails with it is tried without it, so that no compile error depends on it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use super::Builder;
use super::compile::Job;
use super::sources::{BINARY_NAME, Sources};
use super::toolchain::Toolchain;
use crate::sandbox::Runner;

const HEADER: &str = "bits/stdc++.h";
/// In KiB. Collecting garbage at GCC's usual heap size takes a seventh of making the header.
const LAZY_COLLECTOR: &str = "--param=ggc-min-heapsize=524288";
/// Making it takes about as long as this many builds save.
const WORTH_IT_FROM: usize = 5;
/// GCC instantiates a precompiled header's templates again in every build, and these parts, which
/// few programs use, cost a quarter of one. Each has its include guard, and words of which every name
/// that it declares holds one.
const HEAVY: [(&str, &[&str]); 10] = [
    ("_GLIBCXX_FILESYSTEM", &["filesystem"]),
    (
        "_GLIBCXX_FUTURE",
        &["future", "promise", "async", "launch", "packaged_task"],
    ),
    (
        "_GLIBCXX_REGEX",
        &["regex", "smatch", "cmatch", "sub_match", "match_results"],
    ),
    ("_GLIBCXX_THREAD", &["thread"]),
    (
        "_GLIBCXX_CONDITION_VARIABLE",
        &["condition_variable", "cv_status"],
    ),
    ("_GLIBCXX_STOP_TOKEN", &["stop_", "nostopstate"]),
    ("_GLIBCXX_BARRIER", &["barrier"]),
    ("_GLIBCXX_LATCH", &["latch"]),
    ("_GLIBCXX_SEMAPHORE", &["semaphore"]),
    ("_GLIBCXX_SYNCSTREAM", &["syncbuf", "syncstream", "emit"]),
];

#[derive(Default)]
pub struct Precompiled {
    expected: AtomicUsize,
    claimed: Mutex<HashSet<blake3::Hash>>,
}

impl Precompiled {
    pub fn expect(&self, programs: usize) {
        self.expected.fetch_add(programs, Ordering::Relaxed);
    }

    /// Whether the caller is to make this header. Only one is, and only where it pays.
    fn claim(&self, key: blake3::Hash) -> bool {
        let mut claimed = self.claimed.lock().unwrap_or_else(PoisonError::into_inner);
        self.expected.load(Ordering::Relaxed) >= WORTH_IT_FROM && claimed.insert(key)
    }
}

impl Builder {
    /// The build of `sources` with the header, where there is one for them.
    pub(super) fn job_with_header(
        &self,
        runner: &mut Runner<'_>,
        sources: &Sources,
        toolchain: &Toolchain,
    ) -> Option<Job> {
        let is_gcc = sources.language.compile[0]
            .replace("clang++", "")
            .contains("g++");
        if !(is_gcc && mentions(sources, HEADER)) {
            return None;
        }
        let folder = self.precompiled(runner, sources, toolchain)?;
        let mut job = Job::of(sources, toolchain);
        job.command.extend(["-I".into(), folder.clone().into()]);
        job.readable.push(folder);
        Some(job)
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
        if let Some(found) = self.cache.find(&key) {
            return found.ok();
        }
        if !self.header.claim(key) {
            return None;
        }
        let mut job = Job::of(&header, toolchain);
        // It is several builds' work, and is not tried again.
        job.time *= 5;
        job.command.splice(
            1..1,
            ["-c", "-x", "c++-header", LAZY_COLLECTOR].map(Into::into),
        );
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
