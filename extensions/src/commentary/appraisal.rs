//! The reasons for the best move, and those for and against the other move in question.

use engine::Line;
use shogi::Position;

use super::contrast::{Contrast, Mistake};
use super::firm_line::firm;
use super::objection::{Flaw, Objection, Role};
use super::quote;
use super::reasons::{Reason, find_reasons};
use super::threat::ThreatKind;
use super::threat_search::Threats;
use crate::analysis::{Analyst, Request};
use crate::{Error, Text};

pub(super) struct Appraisal {
    /// The best line, with its barely visited moves searched again.
    pub(super) best: Line,
    /// Weightiest first. Beside a mistake, those that set the best move apart come first.
    best_reasons: Vec<Reason>,
    /// How many of those set it apart.
    distinctive_count: usize,
    /// What is wrong with the other move.
    pub(super) against_other: Option<Reason>,
    /// What the other move does, weightiest first.
    pub(super) other_reasons: Vec<Reason>,
    role: Option<Role>,
}

impl Appraisal {
    pub(super) fn of(
        analyst: &mut dyn Analyst,
        position: &Position,
        best: &Line,
        objection: Option<&Objection>,
        threats: &Threats,
        request: Request,
    ) -> Result<Self, Error> {
        let threat = threats.gravest.as_ref();
        let best = firm(analyst, position, best, 1, request)?;
        let best_reasons = find_reasons(analyst, position, &best, threat, request)?;
        let mut appraisal = Self {
            distinctive_count: best_reasons.len(),
            best,
            best_reasons,
            against_other: None,
            other_reasons: Vec::new(),
            role: objection.map(|objection| objection.role),
        };
        let Some(objection) =
            objection.filter(|objection| objection.line.moves[0] != appraisal.best.moves[0])
        else {
            return Ok(appraisal);
        };
        let played = firm(analyst, position, &objection.line, 2, request)?;
        appraisal.other_reasons =
            find_reasons(analyst, position, &played, threat, request.divided_by(2))?;
        if objection.flaw == Flaw::Worse && !objection.is_already_lost() {
            let mating_line = threat
                .filter(|threat| threat.kind == ThreatKind::Threatmate)
                .map(|threat| &threat.line[..]);
            let threatened = threats.aim.as_ref().map(|aim| &aim.line.moves[..]).or(mating_line);
            let mistake = Mistake { position, played: &played, best: &appraisal.best, threatened };
            let contrast = Contrast::find(
                analyst,
                &mistake,
                &appraisal.best_reasons,
                &appraisal.other_reasons,
                request,
            )?;
            appraisal.add(contrast);
        } else {
            appraisal.against_other = proved_flaw(position, objection, threats);
        }
        Ok(appraisal)
    }

    fn add(&mut self, Contrast { against, mut for_best }: Contrast) {
        self.against_other = against;
        self.distinctive_count = for_best.len();
        self.best_reasons
            .retain(|reason| !for_best.iter().any(|kept| kept.concept == reason.concept));
        for_best.append(&mut self.best_reasons);
        self.best_reasons = for_best;
    }

    /// What the best move does, and the other move does not.
    pub(super) fn distinctive_reasons(&self) -> &[Reason] {
        &self.best_reasons[..self.distinctive_count]
    }

    /// What is told of the best move. Beside a move that was asked about or played, that is only
    /// what sets it apart.
    pub(super) fn reasons_to_tell(&self) -> &[Reason] {
        match self.role {
            Some(Role::Tempting) => &self.best_reasons,
            _ => self.distinctive_reasons(),
        }
    }

    /// The weightiest idea of the other move that the best move does not share.
    pub(super) fn merit_of_other(&self) -> Option<&Reason> {
        let is_shared = |reason: &Reason| reason.is_matched_by(&self.best_reasons, &[]);
        let is_idea = |reason: &Reason| reason.achievements.is_empty() && !reason.is_proved;
        self.other_reasons.iter().find(|reason| is_idea(reason) && !is_shared(reason))
    }

    /// The best move's, and then those of a move that was asked about or played, its flaw first.
    pub(super) fn into_reasons(self) -> Vec<Reason> {
        let mut reasons = self.best_reasons;
        reasons.sort_by_key(|reason| std::cmp::Reverse(reason.weight));
        if self.role != Some(Role::Tempting) {
            reasons.extend(self.against_other);
            reasons.extend(self.other_reasons);
        }
        reasons
    }
}

/// The mate that the move allows or misses.
fn proved_flaw(position: &Position, objection: &Objection, threats: &Threats) -> Option<Reason> {
    const WEIGHT: u32 = 110;
    let (&mv, replies) = objection.line.moves.split_first()?;
    match objection.flaw {
        Flaw::AllowsMate => {
            let mate = quote::mate(&position.after(mv), replies);
            let predicate = if threats
                .gravest
                .as_ref()
                .is_some_and(|threat| threat.kind == ThreatKind::Threatmate)
            {
                Text::new(
                    format!("does not stop the threat, and allows {}", mate.english),
                    format!("詰めろの受けになっておらず、{}です", mate.japanese),
                )
            } else {
                Text::new(
                    format!("allows {}", mate.english),
                    format!("{}で負けになります", mate.japanese),
                )
            };
            let reason = Reason::of_line("allows_mate", WEIGHT, &[mv], predicate).shown_by(replies);
            Some(reason.proved().pointing_at(replies.first().map(|reply| reply.to_sq())))
        }
        Flaw::MissesMate => {
            let predicate = Text::new("lets the mate slip", "この詰みを逃します");
            Some(Reason::of_line("misses_mate", WEIGHT, &objection.line.moves, predicate))
        }
        _ => None,
    }
}
