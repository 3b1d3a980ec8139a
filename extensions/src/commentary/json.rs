//! An explanation as JSON, the same over USI, in `analysis` and in `explain --json`.

use engine::{Line, Score};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;
use shogi::{Move, Piece, Place, Position, Repetition, Square};

use super::explanation::Explanation;
use super::reasons::Reason;
use super::sentence::{Sentence, Topic};
use super::threat::{Threat, ThreatKind};
use super::tree::{Branch, Source};
use crate::analysis::Opinion;
use crate::concepts::balance::Balance;
use crate::json::{Chance, Number, Side, UsiLine, UsiMove, is_false, place_name};
use crate::saliency::{Map, Merge, Method, Target};
use crate::{Basis, Language};

/// The parts that were asked for and found.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "explanation")]
pub struct ExplanationJson {
    /// Whose scores these are.
    judge: String,
    /// The searched moves, best first.
    moves: Vec<MoveJson>,
    /// The side to move wins by declaring.
    #[serde(skip_serializing_if = "is_false")]
    declare: bool,
    over: Option<GameOverJson>,
    network: Option<NetworkJson>,
    /// The heat map.
    pub saliency: Option<SaliencyJson>,
    /// `null` if there is no threat.
    pub threat: Option<Option<ThreatJson>>,
    /// The commented tree.
    pub tree: Option<TreeJson>,
    /// The move asked about, or the tempting one.
    alternative: Option<MoveJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sentences: Vec<SentenceJson>,
    /// For the best move and then for the move in question, each weightiest first.
    reasons: Option<Vec<ReasonJson>>,
    balance: Option<BalanceJson>,
    /// One for each field of the query that was not understood.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) warnings: Vec<String>,
}

impl ExplanationJson {
    /// `language` is that of the sentences.
    pub fn new(explanation: &Explanation, language: Language) -> Self {
        let Explanation { assessment, sentences, .. } = explanation;
        let ranked = assessment.lines.iter().enumerate();
        let searched = ranked.filter(|(rank, line)| *rank == 0 || line.visits > 0);
        Self {
            judge: explanation.judge.clone(),
            moves: searched.map(|(_, line)| MoveJson::new(line)).collect(),
            declare: assessment.lines.is_empty() && matches!(assessment.score, Score::Win(_)),
            over: GameOverJson::of(&explanation.position),
            network: explanation.opinion.as_ref().map(NetworkJson::new),
            saliency: explanation.saliency.as_ref().map(SaliencyJson::new),
            threat: explanation.threat.as_ref().map(|found| found.as_ref().map(ThreatJson::new)),
            tree: explanation
                .tree
                .as_deref()
                .map(|tree| TreeJson { children: NodeJson::list(tree) }),
            alternative: explanation.objection.as_ref().map(|objection| MoveJson {
                loss: Some(Chance(objection.fall())),
                ..MoveJson::new(&objection.line)
            }),
            sentences: sentences
                .iter()
                .map(|sentence| SentenceJson::new(sentence, language))
                .collect(),
            reasons: explanation.reasons.as_ref().map(|reasons| {
                reasons
                    .iter()
                    .map(|reason| ReasonJson::new(reason, &explanation.position, language))
                    .collect()
            }),
            balance: explanation
                .reasons
                .is_some()
                .then(|| BalanceJson::new(Balance::of(&explanation.position))),
            warnings: Vec::new(),
        }
    }
}

/// The plies of a proved result, negative for a loss.
fn mate_plies(score: Score) -> Option<i32> {
    match score {
        Score::Win(plies) => Some(plies.into()),
        Score::Loss(plies) => Some(-i32::from(plies)),
        Score::WinRate(_) => None,
    }
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "searched_move")]
struct MoveJson {
    r#move: UsiMove,
    visits: u64,
    winrate: Chance,
    prior: Option<Chance>,
    pv: UsiLine,
    /// The plies of a proved result, negative for a loss.
    mate: Option<i32>,
    loss: Option<Chance>,
}

impl MoveJson {
    fn new(line: &Line) -> Self {
        Self {
            r#move: UsiMove(line.moves[0]),
            visits: line.visits,
            winrate: line.score.win_rate().into(),
            prior: (line.prior > 0.0).then_some(Chance(line.prior)),
            pv: UsiLine::new(&line.moves),
            mate: mate_plies(line.score),
            loss: None,
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
enum GameOverReason {
    Mate,
    Repetition,
    PerpetualCheck,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
struct GameOverJson {
    reason: GameOverReason,
    winner: Option<Side>,
}

impl GameOverJson {
    fn of(position: &Position) -> Option<Self> {
        let mover = position.turn();
        let (reason, winner) = match position.fourfold_repetition() {
            Some(Repetition::Draw) => (GameOverReason::Repetition, None),
            Some(Repetition::Win) => (GameOverReason::PerpetualCheck, Some(mover)),
            Some(Repetition::Loss) => (GameOverReason::PerpetualCheck, Some(!mover)),
            None if position.legal_moves().is_empty() => (GameOverReason::Mate, Some(!mover)),
            None => return None,
        };
        Some(Self { reason, winner: winner.map(Side::from) })
    }
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
struct NetworkJson {
    value: Chance,
    /// `null` without a mate head.
    mate: Option<Chance>,
    /// Each move's prior at temperature 1, likeliest first.
    policy: IndexMap<String, Chance>,
}

impl NetworkJson {
    fn new(Opinion { evaluation, priors }: &Opinion) -> Self {
        Self {
            value: Chance(evaluation.value),
            mate: evaluation.mate.map(Chance),
            policy: priors.iter().map(|&(mv, prior)| (mv.to_usi(), Chance(prior))).collect(),
        }
    }
}

/// A place that was not measured is absent.
#[derive(Default, Serialize, JsonSchema)]
#[schemars(inline)]
struct PlacesJson {
    squares: IndexMap<String, f64>,
    hands: IndexMap<String, f64>,
}

impl PlacesJson {
    fn new(values: &[(Place, f32)]) -> Self {
        let mut places = Self::default();
        for &(place, value) in values {
            let is_square = matches!(place, Place::Board(_));
            let group = if is_square { &mut places.squares } else { &mut places.hands };
            // Four digits keep a USI line short.
            group.insert(place_name(place), format!("{value:.3e}").parse().expect("a number"));
        }
        places
    }
}

/// A saliency map.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "saliency")]
pub struct SaliencyJson {
    method: Method,
    merge: Option<Merge>,
    /// `value`, `mate` or a move.
    target: String,
    basis: Basis,
    #[serde(flatten)]
    raw: PlacesJson,
    adjusted: Option<PlacesJson>,
}

impl SaliencyJson {
    fn new(map: &Map) -> Self {
        Self {
            method: map.recipe.method,
            merge: map.recipe.method.uses_merge().then_some(map.recipe.merge),
            target: match map.recipe.target {
                Target::Value => "value".into(),
                Target::Mate => "mate".into(),
                Target::Move(mv) => mv.to_usi(),
            },
            basis: Basis::Network,
            raw: PlacesJson::new(&map.raw),
            adjusted: map.adjusted.as_deref().map(PlacesJson::new),
        }
    }
}

/// A mate on the board, or what would follow a pass.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "found_threat")]
pub struct ThreatJson {
    kind: ThreatKind,
    proved: bool,
    by: Side,
    /// The line follows a pass.
    pass: bool,
    line: UsiLine,
    #[serde(skip_serializing_if = "is_false")]
    only_checks: bool,
    /// The pieces that a material threat wins, as SFEN letters.
    wins: Option<Vec<String>>,
    visits: Option<u64>,
}

impl ThreatJson {
    fn new(threat: &Threat) -> Self {
        let letter = |&kind| Piece::from_parts(!threat.by, kind).to_string();
        Self {
            kind: threat.kind,
            proved: threat.is_proved(),
            by: threat.by.into(),
            pass: threat.follows_pass(),
            line: UsiLine::new(&threat.line),
            only_checks: threat.only_checks,
            wins: threat.gain().map(|gain| gain.won.iter().map(letter).collect()),
            visits: (!threat.is_proved()).then_some(threat.visits),
        }
    }
}

/// A commented tree.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "tree")]
pub struct TreeJson {
    children: Vec<NodeJson>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "node")]
struct NodeJson {
    r#move: UsiMove,
    source: Source,
    /// The side to move passes first, so the other side plays the move.
    #[serde(skip_serializing_if = "is_false")]
    pass: bool,
    probability: Option<Chance>,
    winrate: Chance,
    mate: Option<i32>,
    visits: u64,
    children: Vec<NodeJson>,
    /// At a leaf, the moves after its own.
    pv: Option<UsiLine>,
}

impl NodeJson {
    fn list(branches: &[Branch]) -> Vec<Self> {
        let node = |branch: &Branch| Self {
            r#move: UsiMove(branch.mv()),
            source: branch.source,
            pass: branch.pass,
            probability: branch.probability.map(Chance),
            winrate: branch.line.score.win_rate().into(),
            mate: mate_plies(branch.line.score),
            visits: branch.line.visits,
            children: Self::list(&branch.children),
            pv: branch.children.is_empty().then(|| UsiLine::new(branch.continuation())),
        };
        branches.iter().map(node).collect()
    }
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "sentence")]
pub(crate) struct SentenceJson {
    text: String,
    kind: Topic,
    basis: Basis,
    visits: Option<u64>,
    /// Moves, among which `pass` is one.
    line: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    squares: Vec<String>,
}

impl SentenceJson {
    pub(crate) fn new(sentence: &Sentence, language: Language) -> Self {
        Self {
            text: sentence.text(language),
            kind: sentence.topic,
            basis: sentence.basis,
            visits: (sentence.basis == Basis::Searched).then_some(sentence.visits),
            line: line_with_passes(&sentence.line),
            squares: square_names(&sentence.squares),
        }
    }
}

fn line_with_passes(line: &[Option<Move>]) -> Vec<String> {
    line.iter().map(|step| step.map_or("pass".into(), Move::to_usi)).collect()
}

fn square_names(squares: &[Square]) -> Vec<String> {
    squares.iter().map(|square| square.to_usi()).collect()
}

/// One true reason for a move, or against it.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "move_reason")]
struct ReasonJson {
    r#move: UsiMove,
    concept: &'static str,
    text: String,
    basis: Basis,
    /// It starts with the move. `pass` is a move.
    line: Vec<String>,
    squares: Vec<String>,
}

impl ReasonJson {
    fn new(reason: &Reason, position: &Position, language: Language) -> Self {
        Self {
            r#move: UsiMove(reason.mv()),
            concept: reason.concept,
            text: reason.as_sentence(position).get(language.for_position(position)),
            basis: if reason.is_proved { Basis::Proved } else { Basis::Searched },
            line: line_with_passes(&reason.line),
            squares: square_names(&reason.squares),
        }
    }
}

/// The four parts of the judgement of a position, each from -1 to 1 and from Black's side.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "balance")]
struct BalanceJson {
    material: Number,
    king_safety: Number,
    activity: Number,
    turn: Number,
}

impl BalanceJson {
    fn new(balance: Balance) -> Self {
        // Adding zero turns a negative zero into a plain one.
        let rounded = |part: f32| Number((part * 100.0).round() / 100.0 + 0.0);
        Self {
            material: rounded(balance.material),
            king_safety: rounded(balance.king_safety),
            activity: rounded(balance.activity),
            turn: rounded(balance.turn),
        }
    }
}
