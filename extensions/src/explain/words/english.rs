//! English sentences, in ASCII.

use engine::Score;
use shogi::{Color, Move, PieceType, Position};

use super::{QUOTED, first, lead, passed};
use crate::Language::English as EN;
use crate::explain::objection::Flaw;
use crate::explain::purpose::{Best, Purpose};
use crate::explain::{Objection, Remark, Role, Threat, ThreatKind};
use crate::formation::Formation;
use crate::language::percent;
use crate::tactics::Haul;

/// "a rook and a gold", with `article` for "a".
fn pieces(kinds: &[PieceType], article: &str) -> String {
    match kinds {
        [a, b] if a == b => format!("two {}s", EN.piece(*a)),
        _ => kinds
            .iter()
            .map(|&kind| format!("{article} {}", EN.piece(kind)))
            .collect::<Vec<_>>()
            .join(" and "),
    }
}

/// "a bishop for a knight".
fn material(haul: &Haul) -> String {
    let price = (!haul.given.is_empty()).then(|| format!(" for {}", pieces(&haul.given, "a")));
    pieces(&haul.won, "a") + &price.unwrap_or_default()
}

/// "mate in 3 (G*52 ...)".
fn mate(position: &Position, line: &[Move]) -> String {
    let (shown, more) = if line.len() > QUOTED { (3, " ...") } else { (QUOTED, "") };
    format!("mate in {} ({}{more})", line.len(), EN.line(position, first(line, shown)))
}

fn setting(formation: &Formation) -> String {
    let side = |color: Color| {
        let name = EN.side(color);
        match (formation.strategies[color.to_index()], formation.castles[color.to_index()]) {
            (Some(strategy), Some(castle)) => {
                Some(format!("{name} plays {} with {}", strategy.of(EN), castle.of(EN)))
            }
            (Some(strategy), None) => Some(format!("{name} plays {}", strategy.of(EN))),
            (None, castle) => castle.map(|castle| format!("{name} has {}", castle.of(EN))),
        }
    };
    let sides = match formation.castles {
        [Some(black), Some(white)] if black == white && formation.strategies == [None; 2] => {
            format!("each side has {}", black.of(EN))
        }
        _ => Color::iter().filter_map(side).collect::<Vec<_>>().join(" and "),
    };
    let opening =
        formation.opening.map(|name| format!("in this {} game, ", name.of(EN))).unwrap_or_default();
    if sides.is_empty() { opening } else { format!("{opening}{sides}; ") }
}

fn standing(position: &Position, score: Score, formation: &Formation) -> String {
    let (leader, rate, step) = lead(position, score.win_rate().get());
    let (setting, side) = (setting(formation), EN.side(leader));
    let mut text = match (score, step) {
        (Score::WinRate(_), 0) => format!("{setting}the position is level ({rate}% for {side})."),
        (Score::WinRate(_), _) => {
            let how = ["slightly better", "better", "clearly better", "winning"][step - 1];
            format!("{setting}{side} is {how} ({rate}%).")
        }
        _ => format!("{side} has a forced win."),
    };
    text[..1].make_ascii_uppercase();
    text
}

fn threat(position: &Position, threat: &Threat) -> String {
    let (attacker, defender) = (EN.side(threat.by), EN.side(!threat.by));
    let origin = if threat.passes() { passed(position) } else { position.clone() };
    match (threat.kind, &threat.haul) {
        (ThreatKind::Mate, _) if threat.by == position.turn() => {
            format!("{attacker} has {}.", mate(&origin, &threat.line))
        }
        (ThreatKind::Mate, _) => {
            let (evasion, rest) = threat.line.split_at(1);
            let (evasion, mate) =
                (EN.line(position, evasion), mate(&position.after(evasion[0]), rest));
            format!("{defender} is mated whatever the reply: {evasion} allows {mate}.")
        }
        (ThreatKind::Brinkmate, _) => format!(
            "{defender} is in brinkmate: nothing stops the threat of {}.",
            mate(&origin, &threat.line)
        ),
        (_, None) if threat.only_checks => format!(
            "{attacker} threatens {}, and only checks can put it off.",
            mate(&origin, &threat.line)
        ),
        (_, None) => format!("{attacker} threatens {}.", mate(&origin, &threat.line)),
        (_, Some(haul)) => format!(
            "{attacker} threatens to win {} with {}.",
            material(haul),
            EN.line(&origin, &threat.line)
        ),
    }
}

/// What follows "The best move is P-76".
fn effect(position: &Position, Best { line, purpose }: &Best) -> String {
    let (after, rest) = (position.after(line.moves[0]), &line.moves[1..]);
    let next = EN.line(&after, first(rest, 3));
    match purpose {
        Purpose::Besieges { threat, defends } => {
            let (guard, mate) = (
                if *defends { "stops the mate and " } else { "" },
                mate(&passed(&after), &threat.line),
            );
            match threat.kind {
                ThreatKind::Brinkmate => {
                    format!(", which {guard}is brinkmate: {mate} cannot be stopped")
                }
                _ => format!(", which {guard}threatens {mate}"),
            }
        }
        Purpose::StopsMate { proved: true } => ", which stops the mate".into(),
        Purpose::StopsMate { proved: false } => ", which meets the threat of mate".into(),
        Purpose::Forks(targets) => format!(", forking {}", pieces(targets, "the")),
        Purpose::Recaptures(kind) => format!(", taking back the {}", EN.piece(*kind)),
        Purpose::Wins(haul) if haul.plies == 1 => format!(", winning {}", material(haul)),
        Purpose::Wins(haul) => format!(
            ", winning {} after {}",
            material(haul),
            EN.line(&after, &rest[..haul.plies - 1])
        ),
        Purpose::Saves { piece, moves: true } => {
            format!(", moving the attacked {} to safety", EN.piece(*piece))
        }
        Purpose::Saves { piece, moves: false } => {
            format!(", meeting the attack on the {}", EN.piece(*piece))
        }
        Purpose::Trades(ours, theirs) if ours.demote() == theirs.demote() => {
            format!(", trading {}s ({next})", EN.piece(ours.demote()))
        }
        Purpose::Trades(ours, theirs) => {
            format!(", trading a {} for a {} ({next})", EN.piece(*ours), EN.piece(*theirs))
        }
        Purpose::Sacrifices(kind) => format!(", giving up the {} ({next})", EN.piece(*kind)),
        Purpose::Threatens(threat) => {
            let prize = threat.haul.as_ref().map(material).unwrap_or_default();
            format!(", threatening to win {prize} with {}", EN.line(&passed(&after), &threat.line))
        }
        Purpose::Pins(kind) => format!(", pinning the {} to the king", EN.piece(*kind)),
        Purpose::Promotes(kind) => format!(", making a {}", EN.piece(*kind)),
        Purpose::Castles(name) => format!(", forming {}", name.of(EN)),
        Purpose::Chooses(name) => format!(", choosing {}", name.of(EN)),
        Purpose::Prepares(aim) => format!(", preparing {}", EN.line(&passed(&after), &[*aim])),
        Purpose::OffersPawn => format!(", offering a pawn ({next})"),
        _ if rest.is_empty() => String::new(),
        Purpose::Checks => format!(", giving check, and then {next}"),
        Purpose::Develops(step) => format!(", {} ({next})", step.phrase(EN)),
        Purpose::Evades => format!(", meeting the check, and then {next}"),
        Purpose::Plain => format!(", and then {next}"),
    }
}

fn objection(position: &Position, objection: &Objection) -> String {
    let Objection { role, line, best, flaw } = objection;
    let (mv, after, rest) =
        (EN.line(position, &line.moves[..1]), position.after(line.moves[0]), &line.moves[1..]);
    let (from, to) = (percent(*best), percent(line.score.win_rate().get()));
    let subject = match role {
        Role::Tempting => format!("{mv} looks natural, but it"),
        Role::Asked => mv.clone(),
        Role::Played => format!("The game's {mv}"),
    };
    match flaw {
        Flaw::None => format!("{mv} is a good move, with a win rate of {to}%."),
        Flaw::AllowsMate => format!("{subject} allows {}.", mate(&after, rest)),
        Flaw::MissesMate => {
            format!("{subject} lets the mate slip, leaving a win rate of {to}%.")
        }
        Flaw::Loses(haul) if haul.plies > 1 => {
            format!(
                "{subject} loses {} after {} ({}).",
                material(haul),
                EN.line(&after, &rest[..haul.plies - 1]),
                if from == to { format!("still {to}%") } else { format!("{from}% to {to}%") }
            )
        }
        // In a handicap game, a mistake may leave the win rate at 99%.
        _ if from == to => {
            format!("{subject} narrows the lead, though the win rate is still {to}%.")
        }
        _ if rest.is_empty() => format!("{subject} drops the win rate from {from}% to {to}%."),
        _ => format!(
            "{subject} drops the win rate from {from}% to {to}% after {}.",
            EN.line(&after, first(rest, 3))
        ),
    }
}

pub(super) fn say(remark: &Remark, position: &Position) -> String {
    let (mover, other) = (EN.side(position.turn()), EN.side(!position.turn()));
    match remark {
        Remark::Over(Score::Loss(_)) => format!("{mover} is mated."),
        Remark::Over(Score::Win(_)) => format!("{mover} wins by declaring."),
        Remark::Over(Score::WinRate(engine::WinRate::EVEN)) => {
            "The game is drawn by repetition.".into()
        }
        Remark::Over(Score::WinRate(rate)) => {
            format!("{} loses by perpetual check.", if rate.get() > 0.5 { other } else { mover })
        }
        Remark::Ending(ending) => ending.say(position, EN),
        Remark::Standing { score, formation, .. } => standing(position, *score, formation),
        Remark::Threat(found) => threat(position, found),
        Remark::Best { best, instead } => {
            let subject = if *instead { "Better is" } else { "The best move is" };
            format!(
                "{subject} {}{}.",
                EN.line(position, &best.line.moves[..1]),
                effect(position, best)
            )
        }
        Remark::Objection(found) => objection(position, found),
    }
}
