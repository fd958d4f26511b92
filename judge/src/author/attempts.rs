//! Judges a problem's known solutions, for a report that comes after the last of them.

use std::sync::{Mutex, PoisonError};

use crate::engine::{self, Contestant, Engine, Observer, Slot, Task};
use crate::model::{Attempt, Case, CaseResult, Problem, Solution};

/// In the order of `solutions`, each with what is expected of it.
pub fn attempts(
    engine: &Engine,
    problem: &Problem,
    solutions: &[&Solution],
    on_case: &(dyn Fn() + Sync),
) -> Vec<Attempt> {
    let tasks = solutions.iter().map(|solution| Task {
        problem,
        program: solution.program.clone(),
        name: solution.name.clone(),
        is_optional: !solution.is_reference,
    });
    let collector = Collector {
        done: Mutex::default(),
        on_case,
    };
    engine.judge(&tasks.collect::<Vec<_>>(), false, &collector);
    let mut done = collector
        .done
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    done.sort_by_key(|(task, _)| *task);
    let expecting = |(task, attempt): (usize, Attempt)| Attempt {
        expected: Some(solutions[task].expected.clone()),
        ..attempt
    };
    done.into_iter().map(expecting).collect()
}

struct Collector<'a> {
    done: Mutex<Vec<(usize, Attempt)>>,
    on_case: &'a (dyn Fn() + Sync),
}

impl Observer for Collector<'_> {
    fn judge_case(
        &self,
        slot: &mut Slot<'_>,
        contestant: &Contestant<'_>,
        case: &Case,
    ) -> Result<CaseResult, engine::Error> {
        slot.judge_case(contestant, case)
            .inspect(|_| (self.on_case)())
    }

    fn attempt_done(&self, task: usize, attempt: Attempt) {
        let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
        done.push((task, attempt));
    }
}
