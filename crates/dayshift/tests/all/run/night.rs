//! Long runs: a whole night with all that can go wrong, and a kill at every step.

use std::collections::BTreeSet;

use dayshift_testing::eventually;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::project::Project;

const TODOS: u64 = 200;
const KILLS: u64 = 8;

/// A seeded number below `bound`.
fn draw(seed: &mut u64, bound: u64) -> u64 {
    *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
    (*seed >> 33) % bound
}

/// Plans the night. Gives the TODOs whose first work fails the check.
fn plan(project: &Project, seed: &mut u64) -> BTreeSet<String> {
    let mut todos = Vec::new();
    let mut culprits = BTreeSet::new();
    for number in 1..=TODOS {
        let count = if number > 25 { 1 + draw(seed, 2) } else { 0 };
        let needed = BTreeSet::from_iter((0..count).map(|_| 1 + draw(seed, number - 20)));
        let mut script = "date +%s >> ~/$ID.times\n".to_owned();
        for other in &needed {
            script += &format!("[ -e T-{other}.txt ] || mark too-early\n");
        }
        script += &format!("work; rm -f bad.$ID; sleep 0.{}\n", draw(seed, 4));
        let trouble = draw(seed, 40);
        script += match trouble {
            0..6 => "grep -qx $ID shared.txt || echo $ID >> shared.txt",
            6..9 => "[ $N != 1 ] || echo > bad.$ID",
            9..12 => "[ $N != 1 ] || kill -9 $$",
            12 => "[ $N != 1 ] || limit 3",
            13..20 => "commit Work; tell complete --summary Done",
            _ => "",
        };
        culprits.extend((6..9).contains(&trouble).then(|| format!("T-{number}")));
        project.write(&format!("T-{number}.sh"), &script);
        let keys = Vec::from_iter(needed.iter().map(u64::to_string));
        todos.push(json!({"title": format!("Task {number}"), "depends_on": keys}));
    }
    project.sandbox.ok(&["todo", "plan", "--todos", &json!(todos).to_string()]);
    culprits
}

fn time(value: &Value) -> Timestamp {
    value.as_str().unwrap().parse().unwrap()
}

#[test]
fn twenty_workers_finish_two_hundred_todos_through_conflicts_failures_limits_and_kills() {
    let project = Project::new();
    let mut seed = 18;
    let culprits = plan(&project, &mut seed);
    let ids = Vec::from_iter((1..=TODOS).map(|number| format!("T-{number}")));
    let flags = ["--workers", "20", "--check", "sleep 0.1; ! ls bad.*"];
    let begun = || ids.iter().filter(|id| project.starts(id) > 0).count() as u64;
    let stretch = TODOS / KILLS;
    for kill in 0..KILLS {
        let mut runner = project.start(&flags);
        let mark = kill * stretch + draw(&mut seed, stretch);
        // One at a time, so that a slow machine is not taken for a run that hangs.
        for count in begun()..=mark {
            eventually(|| begun() > count);
        }
        std::thread::sleep(std::time::Duration::from_millis(draw(&mut seed, 500)));
        assert!(!runner.has_ended() || begun() == TODOS);
        runner.kill();
    }
    let last = project.start(&flags);
    for count in project.landed().len()..ids.len() {
        eventually(|| project.landed().len() > count);
    }
    last.succeeds();

    // Done equals landed, exactly once.
    let landed = project.landed();
    assert_eq!(landed.len(), ids.len());
    assert_eq!(BTreeSet::from_iter(&landed), BTreeSet::from_iter(&ids));
    assert_eq!(project.todo("list --status done")["total"], TODOS);
    let shared = project.sh("git show dayshift/landed:shared.txt");
    for id in &ids {
        let is_sharing = project.read(&format!("{id}.sh")).contains("shared.txt");
        assert_eq!(
            shared.lines().filter(|line| line == id).count(),
            usize::from(is_sharing),
            "{id}"
        );
    }
    assert!(!project.path("too-early").exists());
    assert!(project.tips().iter().all(|tip| !project.files(tip).contains("bad")));

    let attempts = Vec::from_iter(ids.iter().map(|id| (id, project.attempts(id))));
    let ended = |outcome: &'static str| {
        let all = attempts.iter().flat_map(|(id, own)| own.iter().map(move |it| (*id, it)));
        let found = Vec::from_iter(all.filter(|(_, it)| it["outcome"] == outcome));
        assert!(!found.is_empty(), "no attempt ended as {outcome}");
        found
    };
    assert!(ended("check_failed").iter().all(|(id, _)| culprits.contains(*id)));
    for outcome in ["conflict", "interrupted", "limited"] {
        assert!(ended(outcome).iter().all(|(_, attempt)| attempt["failed"] != true));
    }
    // What was first claimed after a limit was known did not start before its reset.
    for (_, limited) in ended("limited") {
        let reset = time(&json!(limited["note"].as_str().unwrap().rsplit(' ').next()));
        for (id, _) in
            attempts.iter().filter(|(_, own)| time(&own[0]["start"]) > time(&limited["end"]))
        {
            let times = project.read(&format!("{id}.times"));
            let started: i64 = times.lines().next().unwrap().parse().unwrap();
            assert!(started >= reset.as_second(), "{id} began before {reset}");
        }
    }
    project.assert_tidy();
}

#[test]
fn a_kill_before_or_after_any_git_command_is_repaired() {
    for step in 0.. {
        let project = Project::new();
        project.add("echo once >> shared.txt; mark worked");
        let command = if step % 2 == 0 { ":" } else { "$REAL \"$@\"" };
        project.wrap_git(&format!(
            "echo >> ~/calls; [ $(wc -l < ~/calls) -ne {} ] || {{ {command}; kill -9 $PPID; exit; }}",
            step / 2 + 1
        ));
        let mut runner = project.start(&["--check", "true"]);
        eventually(|| runner.has_ended());
        let was_killed = project.read("calls").len() > step / 2;
        let had_worked = project.path("worked").exists();
        project.sh("rm ../bin/git");

        project.run(&["--check", "true"]);
        assert_eq!(project.landed(), ["T-1"], "{step}");
        assert_eq!(project.sh("git show dayshift/landed:shared.txt"), "start\nonce", "{step}");
        let outcomes = project.outcomes("T-1").join(" ");
        assert!(
            outcomes == "done" || (outcomes == "interrupted done" && !had_worked),
            "{step}: {outcomes}"
        );
        assert_eq!(
            project.sh("git worktree prune; git worktree list").lines().count(),
            1,
            "{step}"
        );
        if !was_killed {
            assert!(step > 40);
            return;
        }
    }
}
