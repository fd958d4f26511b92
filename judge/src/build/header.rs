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
            && sources
                .files
                .values()
                .any(|text| memchr::memmem::find(text, HEADER.as_bytes()).is_some())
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
        let header = Sources::of_text(
            &like.language,
            false,
            &[(&name, &format!("#include <{HEADER}>\n"))],
        )
        .ok()?;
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
