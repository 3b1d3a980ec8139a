//! Running any model on the native backend, to fit a mate head, a calibration and a gate to it.

use std::path::Path;

use nn::training::{self, FORMATIONS};
use nn::{Backend, Model, Native, Query};
use shogi::Position;

use crate::ffi::{Reply, Span, send};

/// Replies with the numbers that `measure` gives for each position. The first line of `text` is the
/// model's path, and each other line is an argument of USI's `position`.
unsafe fn for_each_position(
    text: Span<u8>,
    reply: Reply,
    measure: impl Fn(&Model, &Native, &Position) -> Result<Vec<f32>, nn::Error>,
) {
    let run = || -> Result<Vec<f32>, Box<dyn std::error::Error>> {
        let mut lines = str::from_utf8(text.get())?.lines();
        let model = training::uncalibrated(Model::load(Path::new(lines.next().unwrap_or("")))?);
        let backend = Native::new(&model, Default::default())?;
        let mut numbers = Vec::new();
        for line in lines {
            let position = Position::parse(line).map_err(|error| format!("`{line}`: {error}"))?;
            numbers.extend(measure(&model, &backend, &position)?);
        }
        Ok(numbers)
    };
    send(reply, run().map_err(|error| error.to_string()));
}

/// Each position's input channels, then a mask of the policy that is 1 for its legal moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn graph_inputs(text: Span<u8>, reply: Reply) {
    for_each_position(text, reply, |model, _, position| {
        let query = Query::new(position, &position.legal_moves());
        let (inputs, labels) = training::graph_inputs(model, &query);
        let mut mask = vec![0.0; training::LABELS];
        for label in labels {
            mask[label] = 1.0;
        }
        Ok([inputs, mask].concat())
    });
}

/// Each position's last map of the trunk.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trunks(text: Span<u8>, reply: Reply) {
    for_each_position(text, reply, |_, backend, position| {
        let no_head = || nn::Error::Model("this model takes no mate head of ours".into());
        training::trunk(backend, position).ok_or_else(no_head)
    });
}

/// Each position's uncalibrated value and chance of a mate (NaN without a head), then its
/// formations.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn judge(text: Span<u8>, reply: Reply) {
    for_each_position(text, reply, |_, backend, position| {
        let answer = backend.evaluate(&[Query::new(position, &[])])?.remove(0);
        let heads = [answer.value, answer.mate.unwrap_or(f32::NAN)];
        Ok([&heads[..], &training::formations(position)].concat())
    });
}

/// The names of the formations, one a line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn formation_names(_: Span<u8>, reply: Reply) {
    send(reply, Ok(FORMATIONS.join("\n").into_bytes()));
}
