//! The searches that a page asks for. They run one after another on one thread, and a new task
//! stops an analysis, which would otherwise go on for a minute.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Sender};
use engine::{Control, Decision, Level, LevelPlayer, Limits, Player, Score};
use extensions::Language;
use extensions::analysis::Assessment;
use extensions::live::{Companion, Finding};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use shogi::Position;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio_stream::wrappers::UnboundedReceiverStream;

use super::followed::Followed;
use super::problems::{self, Question};
use super::studies::{Studies, Study};
use super::{Refusal, Resources, findings};

/// How long a GUI's search is watched before it is explained. Each later wait is four times the last.
const FIRST_WATCH: Duration = Duration::from_millis(500);
const WATCH_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Deserialize)]
pub(super) struct Task {
    study: String,
    path: Vec<String>,
    engine: usize,
    #[serde(flatten)]
    kind: Kind,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(tag = "task", rename_all = "snake_case")]
enum Kind {
    Analyse,
    /// Is the last move a blunder?
    Coach,
    /// The engine's move in the study's game.
    Reply,
    Problem {
        question: Question,
    },
}

struct Job {
    task: Task,
    study: Study,
    position: Position,
    language: Language,
    control: Arc<Control>,
    findings: UnboundedSender<Value>,
}

/// Stops a task when nobody waits for it any more.
pub(super) struct StopOnDrop(Arc<Control>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

pub(super) struct Tasks {
    jobs: Sender<Job>,
    /// Replacing it stops that analysis.
    latest_analysis: Mutex<Option<StopOnDrop>>,
}

impl Tasks {
    pub(super) fn start(resources: Arc<dyn Resources>, followed: Arc<Followed>) -> Self {
        let (jobs, queue) = channel::unbounded();
        let mut worker = Worker { resources, followed, companion: None, opponent: None };
        std::thread::spawn(move || {
            // The default engine loads while the browser starts. A task reports any failure.
            let _ = worker.companion(0);
            queue.iter().for_each(|job| worker.run(&job));
        });
        Self { jobs, latest_analysis: Mutex::default() }
    }

    /// The task's findings. The last is `done`, `stopped` or `error`.
    pub(super) fn add(
        &self,
        task: Task,
        studies: &Studies,
        language: Language,
    ) -> Result<(UnboundedReceiverStream<Value>, StopOnDrop), Refusal> {
        let study = studies.read(&task.study)?;
        let position = study.position(&task.path)?;
        let (control, (findings, receiver)) = (Arc::new(Control::new()), unbounded_channel());
        let mut latest = self.latest_analysis.lock();
        *latest = matches!(task.kind, Kind::Analyse).then(|| StopOnDrop(Arc::clone(&control)));
        let language = language.for_record(&study.record);
        let job = Job { task, study, position, language, control: Arc::clone(&control), findings };
        self.jobs.send(job).map_err(|_| "the engine has stopped")?;
        Ok((receiver.into(), StopOnDrop(control)))
    }
}

struct Worker {
    resources: Arc<dyn Resources>,
    followed: Arc<Followed>,
    /// With its place among the engines.
    companion: Option<(usize, Companion)>,
    /// With the id of its game.
    opponent: Option<(String, LevelPlayer)>,
}

impl Job {
    fn send(&self, finding: Value) {
        let _ = self.findings.send(finding);
    }

    fn tell(&self, finding: Finding) {
        self.send(findings::finding(&self.position, finding, self.language));
    }

    /// Passes on what a GUI's search finds in this position for `time`, and returns the last of it.
    fn watch(&self, followed: &Followed, time: Duration) -> Option<Assessment> {
        let (started, mut shown_visits) = (Instant::now(), None);
        loop {
            let assessment = followed.assessment_of(&self.position)?;
            if shown_visits.replace(assessment.visits()) != Some(assessment.visits()) {
                self.tell(Finding::Lines(&assessment));
            }
            if started.elapsed() >= time || self.control.is_stopped() {
                return Some(assessment);
            }
            std::thread::sleep(WATCH_INTERVAL);
        }
    }
}

impl Worker {
    fn companion(&mut self, engine: usize) -> Result<&mut Companion, Refusal> {
        self.companion.take_if(|(loaded, _)| *loaded != engine);
        let (_, companion) = match &mut self.companion {
            Some(loaded) => loaded,
            unloaded => unloaded.insert((engine, self.resources.companion(engine)?)),
        };
        Ok(companion)
    }

    fn run(&mut self, job: &Job) {
        let result = catch_unwind(AssertUnwindSafe(|| self.work(job))).unwrap_or_else(|_| {
            (self.companion, self.opponent) = (None, None);
            Err("the search failed, which is a bug; please report this position".into())
        });
        job.send(match result {
            _ if job.control.is_stopped() => json!({ "stopped": true }),
            Ok(()) => json!({ "done": true }),
            Err(error) => json!({ "error": error.to_string() }),
        });
    }

    fn work(&mut self, job: &Job) -> Result<(), Refusal> {
        let Job { task, position, control, language, .. } = job;
        if control.is_stopped() {
            return Ok(());
        }
        match task.kind {
            Kind::Analyse => {
                let (followed, mut time) = (Arc::clone(&self.followed), FIRST_WATCH / 4);
                let mut elsewhere = || {
                    time *= 4;
                    job.watch(&followed, time)
                };
                self.companion(task.engine)?
                    .analyse(position, &mut elsewhere, control, &|it| job.tell(it))?;
            }
            Kind::Coach => {
                let blunder = self.companion(task.engine)?.blunder(position, control)?;
                blunder.iter().for_each(|verdict| job.tell(Finding::LastMove(verdict)));
            }
            Kind::Reply => job.send(match self.decide(job)? {
                Decision::Play(mv) => json!({ "move": mv.to_usi() }),
                Decision::Declare => json!({ "finish": "declare" }),
                Decision::Resign => json!({ "finish": "resign" }),
            }),
            Kind::Problem { question } => {
                let (network, problem) =
                    (self.companion(task.engine)?.network(), (&job.study.record, position));
                job.send(json!({ "blocks": problems::answer(question, problem, network, control, *language)?.0 }));
            }
        }
        Ok(())
    }

    fn decide(&mut self, job: &Job) -> Result<Decision, Refusal> {
        let Job { task, position, control, .. } = job;
        let game = job.study.game.ok_or("the game is over")?;
        let Some(level) = Level::new(game.level) else {
            let found = self.companion(task.engine)?.search_for_move(position, control)?;
            return Ok(match (found.best_moves().first(), found.score) {
                (Some(&mv), _) => Decision::Play(mv),
                (None, Score::Win(_)) => Decision::Declare,
                (None, _) => Decision::Resign,
            });
        };
        self.opponent.take_if(|(study, _)| *study != task.study);
        let (_, opponent) = match &mut self.opponent {
            Some(opponent) => opponent,
            none => {
                // The id is random, and keeps the opening's plan the same after a restart.
                let seed = u64::from_str_radix(&task.study[..16], 16)?;
                none.insert((
                    task.study.clone(),
                    LevelPlayer::with_seed(level, game.opening, seed)?,
                ))
            }
        };
        Ok(opponent.think(position, &Limits::default(), control, &mut |_| {})?.decision())
    }
}
