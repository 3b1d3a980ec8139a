//! Making labelled positions with a teacher. Many games advance together, one position of each in
//! a batch, so that a GPU is kept full even by short searches.

mod playout;
mod search;

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use nn::training::{self, Outsourced};
use nn::{Backend, Model, Native};
use shogi::Position;

use crate::ffi::{Reply, Span, send};
use playout::Playout;

/// Runs the teacher's graph, as [`Outsourced`] describes.
type Evaluate = extern "C" fn(planes: Span<f32>, outputs: Span<f32>) -> bool;

/// Mirrors `Labelling` in `train/bridge.py`.
#[repr(C)]
pub struct Labelling {
    /// Evaluations for each label.
    playouts: u64,
    seconds: f64,
    seed: u64,
}

fn start(line: &str, seed: u64) -> Result<Playout, Box<dyn Error>> {
    let (labels, game) = line.split_once(' ').ok_or("a start needs a length")?;
    let position = Position::parse(game).map_err(|error| format!("`{game}`: {error}"))?;
    Ok(Playout::new(position, labels.parse()?, seed)
        .map_err(|error| format!("`{game}`: {error}"))?)
}

fn play<'a>(
    model: &Model,
    teacher: &dyn Backend,
    starts: impl Iterator<Item = &'a str>,
    labelling: &Labelling,
) -> Result<Vec<u8>, Box<dyn Error>> {
    let deadline = Instant::now() + Duration::try_from_secs_f64(labelling.seconds)?;
    let mut rng = fastrand::Rng::with_seed(labelling.seed);
    let mut waiting = starts.map(|line| start(line, rng.u64(..)));
    let (mut active, mut hcpe3) = (Vec::new(), Vec::new());
    loop {
        for playout in waiting.by_ref().take(teacher.batch_size() - active.len()) {
            active.push(playout?);
        }
        let queries = Vec::from_iter(active.iter_mut().map(Playout::next_query));
        for (playout, answer) in active.iter_mut().zip(teacher.evaluate(&queries)?) {
            playout.hear(&answer, labelling.playouts, &model.profile().search);
        }
        let is_late = Instant::now() >= deadline;
        let finished = active.extract_if(.., |playout| is_late || playout.is_over());
        hcpe3.extend(finished.flat_map(|playout| playout.to_hcpe3()));
        if is_late {
            return Ok(hcpe3);
        }
        if active.is_empty() {
            let Some(next) = waiting.next() else { return Ok(hcpe3) };
            active.push(next?);
        }
    }
}

/// Replies with hcpe3 games. The first line of `text` is the teacher's path. Each other line is the
/// most labels to make, and the argument of USI's `position` at which they start. Without
/// `evaluate`, the native backend runs the teacher.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn label(
    text: Span<u8>,
    labelling: Labelling,
    evaluate: Option<Evaluate>,
    reply: Reply,
) {
    let run = || -> Result<Vec<u8>, Box<dyn Error>> {
        let mut lines = str::from_utf8(text.get())?.lines();
        let model = training::uncalibrated(Model::load(Path::new(lines.next().unwrap_or("")))?);
        let Some(evaluate) = evaluate else {
            return play(&model, &Native::new(&model, Default::default())?, lines, &labelling);
        };
        let run = |planes: &[f32], outputs: &mut [f32]| {
            let planes = Span::new(planes.as_ptr().cast_mut(), planes.len());
            evaluate(planes, Span::new(outputs.as_mut_ptr(), outputs.len()))
        };
        play(&model, &Outsourced { model: model.clone(), run }, lines, &labelling)
    };
    send(reply, run().map_err(|error| error.to_string()));
}

/// Replies with [`training::plane_weights`] of the model at `path`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plane_weights(path: Span<u8>, reply: Reply) {
    let model = Model::load(Path::new(&*String::from_utf8_lossy(path.get())));
    let weights = model.map(|model| training::plane_weights(&model).concat());
    send(reply, weights.map_err(|error| error.to_string()));
}
