//! Threats: mate, threatmate and brinkmate by proof, and material by a search after a pass.

use engine::{Line, Score};
use mate::Verdict;
use shogi::{Color, Move, Position};

use crate::logistic::logit;
use crate::tactics::{Haul, haul};
use crate::{Assessment, Desk, Error};

/// A threat must be worth this much in logits: about 8 points in a level game.
const LEAST_GAIN: f32 = 0.3;
/// How many checks in a row a brinkmate is followed through.
const MOST_CHECKS: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ThreatKind {
    /// 詰み: the side to move mates, or is in check and is mated whatever it does.
    Mate,
    /// 詰めろ: the side to move is mated if it passes.
    Threatmate,
    /// 必至: it is mated whatever it does, once its checks run out.
    Brinkmate,
    /// It loses material if it passes.
    Material,
}

#[derive(Debug, Clone)]
pub(crate) struct Threat {
    pub(crate) kind: ThreatKind,
    pub(crate) by: Color,
    /// After a pass, for every kind but [`ThreatKind::Mate`].
    pub(crate) line: Vec<Move>,
    pub(crate) haul: Option<Haul>,
    /// A threatmate that no move but a check is proved to meet.
    pub(crate) only_checks: bool,
    /// The playouts behind a threat that is not proved.
    pub(crate) visits: u64,
}

impl Threat {
    fn proved(kind: ThreatKind, by: Color, line: Vec<Move>) -> Self {
        Self { kind, by, line, haul: None, only_checks: false, visits: 0 }
    }

    pub(crate) fn passes(&self) -> bool {
        self.kind != ThreatKind::Mate
    }

    /// Puts a proved mate at the head of `assessment`: a proof outranks any judge.
    pub(crate) fn overrule(&self, position: &Position, assessment: &mut Assessment) {
        if self.kind == ThreatKind::Mate {
            let plies = self.line.len() as u16;
            let score =
                if self.by == position.turn() { Score::Win(plies) } else { Score::Loss(plies) };
            assessment.prefer(Line::new(self.line.clone(), score, 0));
        }
    }

    /// `line` is the other side's best after a pass by the side to move in `position`.
    pub(crate) fn of_material(passed: &Position, line: &Line) -> Option<Self> {
        let haul = haul(passed, &line.moves, passed.turn()).filter(|haul| haul.plies <= 5)?;
        // It ends with the capture, not with the recapture.
        let shown = line.moves[..(haul.plies - 1) | 1].to_vec();
        Some(Self {
            haul: Some(haul),
            visits: line.visits,
            ..Self::proved(ThreatKind::Material, passed.turn(), shown)
        })
    }
}

/// The proof that a side has no defence, within a common budget of df-pn nodes.
struct Siege<'a> {
    desk: &'a mut Desk,
    /// The solver's count of nodes at which to give up. Each try counts as a few.
    limit: u64,
}

impl Siege<'_> {
    fn mates(&mut self, position: &Position) -> bool {
        self.limit = self.limit.saturating_sub(10);
        let left = self.limit.saturating_sub(self.desk.solver_nodes());
        left > 0
            && self.desk.check_time().is_ok()
            && matches!(self.desk.prove(position, left / 4 + 1), Verdict::Mate(_))
    }

    /// Whether each legal move that is, or is not, a check passes `lost`.
    fn every(
        &mut self,
        position: &mut Position,
        checks: bool,
        lost: impl Fn(&mut Self, &mut Position) -> bool,
    ) -> bool {
        let mut moves = position.legal_moves();
        moves.retain(|&mv| position.gives_check(mv) == checks);
        moves.iter().all(|&mv| {
            position.play(mv);
            let lost = lost(self, position);
            position.undo();
            lost
        })
    }

    fn quiet_moves_lose(&mut self, position: &mut Position) -> bool {
        // The 24-point rule lets the most kings get away, so this holds under every rule of points.
        position.declared(shogi::EnteringKingRule::Points24) == shogi::Declared::Loss
            && self.every(position, false, |siege, after| siege.mates(after))
    }

    /// Whether every check has an answer that mates, or leaves the checker just as helpless.
    fn checks_lose(&mut self, position: &mut Position, depth: usize) -> bool {
        self.every(position, true, |siege, checked| {
            if siege.mates(checked) {
                return true;
            }
            // Capturing the checker ends the checks soonest.
            let mut answers = checked.legal_moves().to_vec();
            answers.sort_by_key(|&mv| (checked.captured_by(mv).is_none(), mv.is_drop()));
            depth > 1
                && answers.into_iter().take(4).any(|answer| {
                    checked.play(answer);
                    let helpless =
                        siege.quiet_moves_lose(checked) && siege.checks_lose(checked, depth - 1);
                    checked.undo();
                    helpless
                })
        })
    }
}

impl Desk {
    /// The longest line, if every evasion of the side to move is mated.
    pub(crate) fn mated(&mut self, position: &Position, nodes: u64) -> Option<Vec<Move>> {
        let evasions = position.legal_moves();
        let mut longest: Option<(u16, Move)> = None;
        for &evasion in evasions.iter() {
            let Verdict::Mate(mate) = self.prove(&position.after(evasion), nodes / 4) else {
                return None;
            };
            longest =
                longest.filter(|(plies, _)| *plies >= mate.plies).or(Some((mate.plies, evasion)));
        }
        let (_, evasion) = longest?;
        let Verdict::Mate(rest) = self.mate_line(&position.after(evasion), nodes) else {
            return None;
        };
        Some([vec![evasion], rest].concat())
    }

    /// The mate, threatmate or brinkmate in `position`.
    pub(crate) fn mating_threat(&mut self, position: &Position, playouts: u64) -> Option<Threat> {
        let (turn, nodes) = (position.turn(), self.solver_share(playouts));
        if let Verdict::Mate(line) = self.mate_line(position, nodes) {
            return Some(Threat::proved(ThreatKind::Mate, turn, line));
        }
        let Some(passed) = position.after_pass() else {
            return self
                .mated(position, nodes)
                .map(|line| Threat::proved(ThreatKind::Mate, !turn, line));
        };
        let Verdict::Mate(line) = self.mate_line(&passed, nodes) else { return None };
        let (mut position, limit) = (position.clone(), self.solver_nodes() + 2 * nodes);
        let mut siege = Siege { desk: self, limit };
        let only_checks = siege.quiet_moves_lose(&mut position);
        Some(if only_checks && siege.checks_lose(&mut position, MOST_CHECKS) {
            Threat::proved(ThreatKind::Brinkmate, !turn, line)
        } else {
            Threat { only_checks, ..Threat::proved(ThreatKind::Threatmate, !turn, line) }
        })
    }

    /// What the other side would play after a pass, if that gains it enough over `score`, which
    /// is the side to move's. With it, the position after the pass.
    pub(crate) fn aim(
        &mut self,
        position: &Position,
        score: Score,
        playouts: u64,
    ) -> Result<Option<(Position, Line)>, Error> {
        let Some(passed) = position.after_pass().filter(|_| playouts > 0) else { return Ok(None) };
        let best = self.assess(&passed, playouts / 4)?.lines.into_iter().next();
        let gains = |line: &Line| {
            logit(line.score.win_rate().get()) + logit(score.win_rate().get()) >= LEAST_GAIN
        };
        Ok(best.filter(gains).map(|line| (passed, line)))
    }

    pub(crate) fn threat(
        &mut self,
        position: &Position,
        score: Score,
        playouts: u64,
    ) -> Result<Option<Threat>, Error> {
        if let Some(threat) = self.mating_threat(position, playouts) {
            return Ok(Some(threat));
        }
        self.check_time()?;
        Ok(self
            .aim(position, score, playouts)?
            .and_then(|(passed, line)| Threat::of_material(&passed, &line)))
    }
}
