//! A host's lines, and an outside engine's.
#![no_main]

#[allow(dead_code)]
#[path = "../../usi/src/command.rs"]
mod command;
#[path = "../../usi/src/client/info_reader.rs"]
mod info_reader;

use command::Command;
use shogi::{Position, text::Lines};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut options, mut position) = (usi::Options::default(), Position::start());
    let mut from_engine = Vec::new();
    for line in Lines::new(bytes).flatten() {
        match Command::parse(&line) {
            Command::SetOption { name, value } => {
                _ = (options.set(name, value), options.search_settings(&Default::default()))
            }
            Command::Position(text) => position = Position::parse(text).unwrap_or(position),
            Command::Go(go) | Command::PonderHit(go) => {
                let control = engine::Control::new();
                let clock = go.clock(position.turn(), Default::default());
                if let Some(clock) = clock {
                    control.start_clock(clock);
                }
                control.spare_time(position.move_number());
                go.moves.iter().for_each(|mv| _ = position.parse_move(mv));
            }
            _ => from_engine.push(line.clone()),
        }
    }
    assert_eq!(Position::parse(&position.sfen()).map(|it| it.key()), Ok(position.key()));
    if !position.legal_moves().is_empty() {
        let mut reader = info_reader::InfoReader::new(&position, 600.0);
        from_engine.iter().for_each(|line| reader.read(line));
        reader.best_line();
        _ = reader.report(from_engine.last().map_or("resign", String::as_str));
    }
});
