//! The C interface through which `train/` uses the engine's encoder, solver and kernels.
//!
//! # Safety
//! The only caller is `train/bridge.py`. Every [`Span`] is a contiguous array that outlives the
//! call and overlaps no array that the call writes.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn, clippy::missing_safety_doc)]

mod models;
mod record;

use mate::{FEATURES, Problem};
use nn::training::{self, INPUT_CELLS, LABELS};
use record::{Record, policy_index};
use shogi::{Position, hcpe3};

/// An array's address and its number of elements.
#[repr(C)]
pub struct Span<T>(*mut T, usize);

impl<T> Span<T> {
    unsafe fn get<'a>(self) -> &'a [T] {
        if self.1 == 0 { &[] } else { std::slice::from_raw_parts(self.0, self.1) }
    }

    unsafe fn get_mut<'a>(self) -> &'a mut [T] {
        if self.1 == 0 { &mut [] } else { std::slice::from_raw_parts_mut(self.0, self.1) }
    }
}

/// Receives a result's bytes, or else an error's text.
type Reply = extern "C" fn(succeeded: bool, bytes: *const u8, len: usize);

fn send<T>(reply: Reply, result: Result<Vec<T>, String>) {
    match result {
        Ok(items) => reply(true, items.as_ptr().cast(), size_of_val(&items[..])),
        Err(cause) => reply(false, cause.as_ptr(), cause.len()),
    }
}

fn position(record: &Record) -> Position {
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
    let inputs =
        board.get_mut().chunks_mut(INPUT_CELLS[0]).zip(flags.get_mut().chunks_mut(INPUT_CELLS[1]));
    let rest = extra.get_mut().chunks_mut(INPUT_CELLS[2]).zip(mask.get_mut().chunks_mut(LABELS));
    for (record, ((board, flags), (extra, mask))) in records.get().iter().zip(inputs.zip(rest)) {
        let position = position(record);
        training::write_planes(&position, board, flags, extra);
        mask.fill(-1e4);
        position.legal_moves().iter().for_each(|&mv| mask[policy_index(mv, position.turn())] = 0.0);
    }
}

/// Writes the features that the small gate model reads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mate_features(records: Span<Record>, features: Span<f32>) {
    for (record, row) in records.get().iter().zip(features.get_mut().chunks_mut(FEATURES)) {
        row.copy_from_slice(
            &Problem::new(&position(record)).expect("a packed position has both kings").features(),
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
