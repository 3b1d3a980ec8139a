//! The C interface through which `train/` uses the engine's encoder, solver and kernels.
//!
//! # Safety
//! The only caller is `train/bridge.py`. Every [`Span`] is a contiguous array that outlives the
//! call and overlaps no array that the call writes.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn, clippy::missing_safety_doc)]

mod ffi;
mod label;
mod models;
mod record;

use ffi::{Reply, Span, send};
use mate::{FEATURES, Problem};
use nn::training::{self, BOARD_CELLS, EXTRA_CELLS, FLAG_CELLS, LABELS};
use record::{Record, policy_index};
use shogi::{Position, hcpe3};

fn position_of(record: &Record) -> Position {
    hcpe3::unpack(&record.position).expect("records hold only positions that were packed here")
}

/// Replies with the 32 bytes of the position that a USI `position` argument ends in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pack(text: Span<u8>, reply: Reply) {
    let position =
        Position::parse(&String::from_utf8_lossy(text.get())).map_err(|error| error.to_string());
    send(
        reply,
        position.and_then(|position| {
            hcpe3::pack(&position).map(Vec::from).map_err(|error| error.to_string())
        }),
    );
}

/// Replies with the records of an hcpe3 file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn read_records(hcpe3: Span<u8>, mate_nodes: u64, reply: Reply) {
    send(reply, record::from_hcpe3(hcpe3.get(), mate_nodes));
}

/// Replies with a record for each line of USI `position` arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn read_positions(text: Span<u8>, mate_nodes: u64, reply: Reply) {
    send(reply, record::from_lines(&String::from_utf8_lossy(text.get()), mate_nodes));
}

/// Writes the records' inputs, and a policy mask that is 0 for legal moves and very low for others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn encode(
    records: Span<Record>,
    board: Span<f32>,
    flags: Span<f32>,
    extra: Span<f32>,
    mask: Span<f32>,
) {
    let mut boards = board.get_mut().chunks_mut(BOARD_CELLS);
    let mut flags = flags.get_mut().chunks_mut(FLAG_CELLS);
    let mut extras = extra.get_mut().chunks_mut(EXTRA_CELLS);
    for (record, mask) in records.get().iter().zip(mask.get_mut().chunks_mut(LABELS)) {
        let position = position_of(record);
        let [board, flags, extra] = [&mut boards, &mut flags, &mut extras]
            .map(|rows| rows.next().expect("each array has a row for each record"));
        training::write_planes(&position, board, flags, extra);
        mask.fill(-1e4);
        for &mv in position.legal_moves().iter() {
            mask[policy_index(mv, position.turn())] = 0.0;
        }
    }
}

/// Writes the features that the small gate model reads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mate_features(records: Span<Record>, features: Span<f32>) {
    for (record, row) in records.get().iter().zip(features.get_mut().chunks_mut(FEATURES)) {
        row.copy_from_slice(
            &Problem::new(&position_of(record))
                .expect("a packed position has both kings")
                .features(),
        );
    }
}

/// See [`training::convolve`]. An empty `residual` is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn convolve(
    weights: Span<f32>,
    bias: Span<f32>,
    input: Span<f32>,
    residual: Span<f32>,
    relu: bool,
    output: Span<f32>,
) {
    let residual = Some(residual.get()).filter(|residual| !residual.is_empty());
    training::convolve(weights.get(), bias.get(), input.get(), residual, relu, output.get_mut());
}

/// See [`training::weight_gradient`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weight_gradient(
    outputs: usize,
    input: Span<f32>,
    gradient: Span<f32>,
    weights: Span<f32>,
) {
    training::weight_gradient(outputs, input.get(), gradient.get(), weights.get_mut());
}
