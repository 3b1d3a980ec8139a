//! Where scores, lines and proofs come from.

use engine::Line;
use shogi::{Move, Position};

use super::assessment::Assessment;
use super::prover::Prover;
use super::request::Request;
use crate::Error;

/// One thread's source of scores, lines and proofs. The *judge*, whose scores are shown, is our
/// search or another engine. Proofs and priors are always ours.
pub trait Analyst: Send {
    /// The judge's name.
    fn name(&self) -> String;

    /// Whether the judge is our own search, so that its assessments have priors and visits.
    fn is_own_search(&self) -> bool;

    /// The playouts that take about as long as `usual` ones of the embedded network do. Default
    /// budgets go through this, so that a stronger model keeps their waiting times.
    fn affordable_playouts(&self, usual: u64) -> u64;

    /// Forgets what it has learned, so that the next answer does not depend on earlier ones.
    fn forget(&mut self);

    /// The mate solver.
    fn prover(&mut self) -> &mut Prover;

    /// The judge's assessment. If the request is stopped, it is what was found until then.
    ///
    /// # Errors
    /// The backend or the judge failed.
    fn assess_so_far(&mut self, position: &Position, request: Request)
    -> Result<Assessment, Error>;

    /// Our own search's assessment, whoever the judge is, among the moves `only` if there are
    /// any. If the request is stopped, it is what was found until then.
    ///
    /// # Errors
    /// The backend failed.
    fn search_so_far(
        &mut self,
        position: &Position,
        only: &[Move],
        request: Request,
    ) -> Result<Assessment, Error>;

    /// The judge's assessment, with the whole budget behind it.
    ///
    /// # Errors
    /// The request was stopped, or the backend or the judge failed.
    fn assess(&mut self, position: &Position, request: Request) -> Result<Assessment, Error> {
        request.fail_if_stopped()?;
        let assessment = self.assess_so_far(position, request)?;
        request.fail_if_stopped()?;
        Ok(assessment)
    }

    /// Our own search's assessment, with the whole budget behind it.
    ///
    /// # Errors
    /// The request was stopped, or the backend failed.
    fn search(&mut self, position: &Position, request: Request) -> Result<Assessment, Error> {
        request.fail_if_stopped()?;
        let assessment = self.search_so_far(position, &[], request)?;
        request.fail_if_stopped()?;
        Ok(assessment)
    }

    /// The judge's line for the legal move `mv`. The position after it is searched, since a
    /// search of `position` would barely visit a bad move.
    ///
    /// # Errors
    /// The request was stopped, or the backend or the judge failed.
    fn assess_move(
        &mut self,
        position: &Position,
        mv: Move,
        request: Request,
    ) -> Result<Line, Error> {
        Ok(self.assess(&position.after(mv), request)?.preceded_by(mv))
    }
}
