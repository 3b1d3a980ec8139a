//! A labelled position, in the fixed layout that `train/bridge.py` mirrors.

use mate::{Budget, Mate, Problem, Solver, Verdict};
use nn::training::{LABELS, move_label};
use shogi::hcpe3::{self, Game, Packed, Turn};
use shogi::{Color, Move, Position};

/// A record keeps this many of the most visited moves.
const MAX_CANDIDATES: usize = 20;
const POLICY_CHANNELS: usize = LABELS / 81;
/// The depth of the search whose success the mate head predicts.
const MAX_MATE_PLIES: u16 = 9;

type MateSearch<'a> = dyn FnMut(&Problem) -> Option<Mate> + 'a;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Record {
    pub position: Packed,
    winrate: f32,
    /// For the side to move: 1, 0 or −1.
    result: i8,
    /// The length of the mate that the solver proved, or 0.
    mate_plies: u8,
    mate_move: u16,
    moves: [u16; MAX_CANDIDATES],
    visits: [u16; MAX_CANDIDATES],
}
const _: () = assert!(size_of::<Record>() == 120);

/// A move's index in a policy laid out as `[square][channel]`.
pub fn policy_index(mv: Move, turn: Color) -> usize {
    let label = move_label(mv, turn);
    label % 81 * POLICY_CHANNELS + label / 81
}

impl Record {
    fn new(
        position: &Position,
        turn: &Turn,
        winner: Option<Color>,
        find_mate: &mut MateSearch,
    ) -> Result<Self, String> {
        let index = |mv| policy_index(mv, position.turn()) as u16;
        let mut record = Self {
            position: hcpe3::pack(position).map_err(|error| error.to_string())?,
            winrate: turn.winrate,
            result: winner.map_or(0, |winner| if winner == position.turn() { 1 } else { -1 }),
            mate_plies: 0,
            mate_move: 0,
            moves: [0; MAX_CANDIDATES],
            visits: [0; MAX_CANDIDATES],
        };
        let legal = position.legal_moves();
        let mut candidates: Vec<_> =
            turn.candidates.iter().filter(|(mv, _)| legal.contains(mv)).collect();
        candidates.sort_by_key(|(_, visits)| std::cmp::Reverse(*visits));
        for (slot, &(mv, visits)) in candidates.into_iter().take(MAX_CANDIDATES).enumerate() {
            record.moves[slot] = index(mv);
            record.visits[slot] = visits;
        }
        if let Some(mate) = Problem::new(position).and_then(|problem| find_mate(&problem)) {
            record.mate_plies = mate.plies.min(255) as u8;
            record.mate_move = index(mate.first);
        }
        Ok(record)
    }
}

fn mate_search(nodes: u64) -> impl FnMut(&Problem) -> Option<Mate> {
    let mut solver = Solver::new(1 << 20);
    move |problem| {
        problem.short_mate(3).or_else(|| {
            solver.clear();
            match solver.prove(problem, Some(MAX_MATE_PLIES), Budget::nodes(nodes)) {
                Verdict::Mate(mate) => Some(mate),
                _ => None,
            }
        })
    }
}

/// Every labelled position of an hcpe3 file, with the solver's verdict after `mate_nodes`.
pub fn from_hcpe3(mut bytes: &[u8], mate_nodes: u64) -> Result<Vec<Record>, String> {
    let mut records = Vec::new();
    let mut find_mate = mate_search(mate_nodes);
    let mut number = 0;
    while !bytes.is_empty() {
        number += 1;
        read_game(&mut bytes, &mut find_mate, &mut records)
            .map_err(|cause| format!("game {number}: {cause}"))?;
    }
    Ok(records)
}

/// The position on each line of `text`, with the solver's verdict and no other label.
pub fn from_lines(text: &str, mate_nodes: u64) -> Result<Vec<Record>, String> {
    let unlabelled = Turn { played: Move::MOVE_NONE, winrate: 0.5, candidates: Vec::new() };
    let mut find_mate = mate_search(mate_nodes);
    let read = |(number, line)| {
        let position = Position::parse(line).map_err(|error| error.to_string());
        let record =
            position.and_then(|position| Record::new(&position, &unlabelled, None, &mut find_mate));
        record.map_err(|cause| format!("position {number}: {cause}"))
    };
    (1..).zip(text.lines()).map(read).collect()
}

fn read_game(
    bytes: &mut &[u8],
    find_mate: &mut MateSearch,
    records: &mut Vec<Record>,
) -> Result<(), String> {
    let game = Game::read(bytes).map_err(|error| error.to_string())?;
    let mut position = hcpe3::unpack(&game.start).map_err(|error| error.to_string())?;
    // The last move is never played, so it may be a resignation or nothing at all.
    let mut previous = None;
    for turn in &game.turns {
        match previous.replace(turn.played) {
            Some(mv) if position.is_legal(mv) => position.play(mv),
            Some(_) => return Err(format!("move {} is illegal", position.move_number())),
            None => {}
        }
        if !turn.candidates.is_empty() {
            records.push(Record::new(&position, turn, game.winner, find_mate)?);
        }
    }
    Ok(())
}
