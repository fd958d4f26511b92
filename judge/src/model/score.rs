//! From the results of cases to the verdict and the score of an attempt.

use super::{Attempt, Case, CaseResult, GroupResult, Problem, Scoring, Verdict};

impl CaseResult {
    /// The result of a case on which the program did not run.
    pub fn without_run(case: &Case, verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            name: case.name.clone(),
            is_sample: case.is_sample,
            verdict,
            credit: 0.0,
            is_in_points: false,
            usage: None,
            message: message.into(),
            evidence: None,
        }
    }
}

impl Attempt {
    /// An attempt in which no case ran.
    pub fn without_cases(
        problem: &Problem,
        submission: &str,
        verdict: Verdict,
        message: String,
    ) -> Self {
        Self {
            problem: problem.id.clone(),
            submission: submission.to_owned(),
            language: None,
            student: None,
            expected: None,
            verdict,
            score: verdict.is_failure().then_some(0.0),
            max_score: problem.points(),
            message,
            groups: Vec::new(),
            cases: Vec::new(),
        }
    }

    /// Scores `cases`, which holds one result for each of the problem's cases.
    pub fn scored(problem: &Problem, submission: &str, cases: Vec<CaseResult>) -> Self {
        let verdict = overall(cases.iter());
        let groups: Vec<GroupResult> = (0..problem.groups.len())
            .map(|group| score_group(problem, group, &cases))
            .collect();
        let is_scored = !matches!(verdict, Verdict::JudgeError | Verdict::Skipped);
        let score = groups
            .iter()
            .filter_map(|group| group.score)
            .fold(0.0, |sum, score| sum + score);
        Self {
            score: is_scored.then_some(score),
            groups: groups
                .into_iter()
                .filter(|group| !group.name.is_empty())
                .collect(),
            cases,
            ..Self::without_cases(problem, submission, verdict, String::new())
        }
    }
}

impl Problem {
    pub fn has_groups(&self) -> bool {
        self.groups.iter().any(|group| !group.name.is_empty())
    }

    /// The points that full marks on this case stand for.
    pub fn worth_of(&self, case: &Case) -> f64 {
        let Some(group) = case.group.map(|index| &self.groups[index]) else {
            return 0.0;
        };
        match group.scoring {
            Scoring::All => group.points,
            Scoring::Each => {
                let members = self.cases.iter().filter(|other| other.group == case.group);
                group.points / members.count().max(1) as f64
            }
        }
    }

    /// Whether `--fail-fast` skips the case at `later` once the one at `failed` earned nothing.
    /// With groups, it skips only what cannot change the score.
    pub fn failure_skips(&self, failed: usize, later: usize) -> bool {
        if later <= failed {
            return false;
        }
        if !self.has_groups() {
            return true;
        }
        let Some(group) = self.cases[later].group else {
            return true;
        };
        let Some(failed) = self.cases[failed].group else {
            return false;
        };
        let own = &self.groups[group];
        own.requires.contains(&failed) || (group == failed && own.scoring == Scoring::All)
    }
}

/// JE if any case's is, and otherwise the first failure's.
fn overall<'a>(cases: impl Iterator<Item = &'a CaseResult> + Clone) -> Verdict {
    let first =
        |wanted: fn(Verdict) -> bool| cases.clone().map(|case| case.verdict).find(|v| wanted(*v));
    first(|verdict| verdict == Verdict::JudgeError)
        .or(first(Verdict::is_failure))
        .or(first(|verdict| verdict == Verdict::Skipped))
        .unwrap_or(Verdict::Accepted)
}

fn score_group(problem: &Problem, index: usize, results: &[CaseResult]) -> GroupResult {
    let members = |group: usize| {
        let pairs = problem.cases.iter().zip(results);
        pairs
            .filter(move |(case, _)| case.group == Some(group))
            .map(|(_, result)| result)
    };
    let group = &problem.groups[index];
    let verdict = overall(members(index));
    let blocked_by = group
        .requires
        .iter()
        .find(|required| overall(members(**required)).is_failure());
    let credits = members(index).map(|case| case.credit);
    let share = match group.scoring {
        _ if blocked_by.is_some() => 0.0,
        Scoring::All => credits.reduce(f64::min).unwrap_or(0.0),
        Scoring::Each => {
            credits.fold(0.0, |sum, credit| sum + credit) / members(index).count().max(1) as f64
        }
    };
    GroupResult {
        name: group.name.clone(),
        verdict,
        score: (verdict != Verdict::JudgeError).then_some(group.points * share),
        max_score: group.points,
        blocked_by: blocked_by.map(|required| problem.groups[*required].name.clone()),
    }
}
