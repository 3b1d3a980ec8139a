//! Explanations as JSON, the same over USI, in `analysis` and in `explain --json`.

use engine::{Line, Score};
use serde_json::{Map as Object, Value, json};
use shogi::{Color, Move, Piece, Place, Position, Repetition};

use crate::Language;
use crate::explain::{Basis, Branch, Explanation, Remark, Threat, ThreatKind};
use crate::network::Opinion;
use crate::saliency::{Map, Method, Target};

/// A float as short as it is in single precision.
pub(crate) fn number(value: f32) -> Value {
    value.to_string().parse().unwrap_or(Value::Null)
}

/// Moves in USI notation.
pub(crate) fn moves(moves: &[Move]) -> Value {
    moves.iter().map(|mv| mv.to_usi()).collect()
}

pub(crate) fn side(color: Color) -> &'static str {
    ["black", "white"][color.to_index()]
}

/// The plies of a proved result, negative for a loss.
pub(crate) fn mate(score: Score) -> Option<i32> {
    match score {
        Score::Win(plies) => Some(plies.into()),
        Score::Loss(plies) => Some(-i32::from(plies)),
        Score::WinRate(_) => None,
    }
}

/// The object without its null fields.
pub(crate) fn present(mut object: Value) -> Value {
    object
        .as_object_mut()
        .into_iter()
        .for_each(|fields| fields.retain(|_, value| !value.is_null()));
    object
}

fn line(line: &Line) -> Value {
    present(json!({
        "move": line.moves[0].to_usi(),
        "visits": line.visits,
        "winrate": number(line.score.win_rate().get()),
        "prior": (line.prior > 0.0).then(|| number(line.prior)),
        "pv": moves(&line.moves),
        "mate": mate(line.score),
    }))
}

/// How the game has ended, if it has.
fn over(position: &Position) -> Option<Value> {
    let mover = position.turn();
    let (reason, winner) = match position.fourfold_repetition() {
        Some(Repetition::Draw) => ("repetition", None),
        Some(Repetition::Win) => ("perpetual_check", Some(mover)),
        Some(Repetition::Loss) => ("perpetual_check", Some(!mover)),
        None if position.legal_moves().is_empty() => ("mate", Some(!mover)),
        None => return None,
    };
    Some(json!({ "reason": reason, "winner": winner.map(side) }))
}

fn network((evaluation, priors): &Opinion) -> Value {
    let policy: Object<_, _> =
        priors.iter().map(|&(mv, prior)| (mv.to_usi(), number(prior))).collect();
    json!({ "value": number(evaluation.value), "mate": evaluation.mate.map(number), "policy": policy })
}

/// A square in USI notation, or a piece in hand as its SFEN letter.
pub(crate) fn place(place: Place) -> String {
    match place {
        Place::Board(square) => square.to_usi(),
        Place::Hand(color, kind) => Piece::from_parts(color, kind).to_string(),
    }
}

fn places(values: &[(Place, f32)]) -> [Object<String, Value>; 2] {
    [true, false].map(|on_board| {
        let chosen = values.iter().filter(|(at, _)| matches!(at, Place::Board(_)) == on_board);
        // Four digits keep a USI line short.
        chosen
            .map(|&(at, value)| {
                (place(at), format!("{value:.3e}").parse::<f64>().map_or(Value::Null, Value::from))
            })
            .collect()
    })
}

fn saliency(map: &Map) -> Value {
    let [squares, hands] = places(&map.raw);
    let target = match map.recipe.target {
        Target::Value => "value".into(),
        Target::Mate => "mate".into(),
        Target::Move(mv) => mv.to_usi(),
    };
    let merges = matches!(map.recipe.method, Method::Gradient | Method::SmoothGrad);
    let adjusted = map
        .adjusted
        .as_deref()
        .map(places)
        .map(|[squares, hands]| json!({ "squares": squares, "hands": hands }));
    present(json!({
        "method": map.recipe.method,
        "merge": merges.then_some(map.recipe.merge),
        "target": target,
        "basis": Basis::Network,
        "squares": squares,
        "hands": hands,
        "adjusted": adjusted,
    }))
}

fn threat(threat: &Threat) -> Value {
    let proved = threat.kind != ThreatKind::Material;
    let letters = |haul: &crate::tactics::Haul| -> Vec<String> {
        haul.won.iter().map(|&kind| Piece::from_parts(!threat.by, kind).to_string()).collect()
    };
    present(json!({
        "kind": threat.kind,
        "proved": proved,
        "by": side(threat.by),
        "pass": threat.passes(),
        "line": moves(&threat.line),
        "only_checks": threat.only_checks.then_some(true),
        "wins": threat.haul.as_ref().map(letters),
        "visits": (!proved).then_some(threat.visits),
    }))
}

fn branch(node: &Branch) -> Value {
    present(json!({
        "move": node.mv().to_usi(),
        "source": node.source,
        "pass": node.pass.then_some(true),
        "probability": node.probability.map(number),
        "winrate": number(node.line.score.win_rate().get()),
        "mate": mate(node.line.score),
        "visits": node.line.visits,
        "children": node.children.iter().map(branch).collect::<Value>(),
        "pv": node.children.is_empty().then(|| moves(node.pv())),
    }))
}

pub(crate) fn sentence(remark: &Remark, position: &Position, language: Language) -> Value {
    let (basis, visits) = remark.basis();
    let line: Vec<String> =
        remark.line().into_iter().map(|step| step.map_or("pass".into(), Move::to_usi)).collect();
    present(json!({
        "text": remark.text(position, language),
        "kind": remark.kind(),
        "basis": basis,
        "visits": (basis == Basis::Searched).then_some(visits),
        "line": line,
    }))
}

impl Explanation {
    /// The parts that it has, under their names.
    pub fn to_json(&self, language: Language) -> Object<String, Value> {
        let lines = &self.assessment.lines;
        let searched =
            lines.iter().enumerate().filter(|(rank, line)| *rank == 0 || line.visits > 0);
        let declares = lines.is_empty() && matches!(self.assessment.score, Score::Win(_));
        let alternative = self.objection.as_ref().map(|objection| {
            let mut fields = line(&objection.line);
            fields["loss"] = number(objection.loss());
            fields
        });
        let sentences =
            self.remarks.iter().map(|remark| sentence(remark, &self.position, language));
        let parts = [
            ("judge", Some(self.judge.as_str().into())),
            ("moves", Some(searched.map(|(_, found)| line(found)).collect())),
            ("declare", declares.then_some(true.into())),
            ("over", over(&self.position)),
            ("network", self.opinion.as_ref().map(network)),
            ("saliency", self.saliency.as_ref().map(saliency)),
            (
                "threat",
                self.threat.as_ref().map(|found| found.as_ref().map_or(Value::Null, threat)),
            ),
            (
                "tree",
                self.tree
                    .as_ref()
                    .map(|tree| json!({ "children": tree.iter().map(branch).collect::<Value>() })),
            ),
            ("alternative", alternative),
            ("sentences", (!self.remarks.is_empty()).then(|| sentences.collect())),
        ];
        parts.into_iter().filter_map(|(name, part)| Some((name.into(), part?))).collect()
    }
}
