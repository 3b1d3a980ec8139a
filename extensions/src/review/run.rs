//! The steps of a review.

use shogi::record::Record;

use super::course::Course;
use super::final_position::explain_final_position;
use super::praise::{GoodMove, find_good_moves};
use super::quiz::Quiz;
use super::remarks;
use super::repeats::mark_repeats;
use super::reviewed::Review;
use super::scan::{MainLine, Scan, SecondLooks};
use super::turning_points::{explained_mistakes, turning_points};
use super::verdict::{Commentary, MateSlip, Verdict};
use super::verdict_search::find_verdicts;
use crate::Error;
use crate::analysis::{Analyst, Network, Progress, Request, map_in_parallel};
use crate::commentary::{Objection, Parts, Role, comment_on};
use crate::saliency::{self, Recipe};

/// The first pass's playouts for a position, on the embedded network.
pub const DEFAULT_PLAYOUTS: u64 = 1000;
/// The scan's part of the progress. The rest is the commentary's.
const SCAN_SHARE: f32 = 0.8;

/// Reviews the main line of `record`, on a thread for each of `analysts`. Every position gets the
/// request's playouts at first.
///
/// # Errors
/// The game is too long, the request was stopped, or the backend or the judge failed.
pub fn review_game(
    analysts: &mut [Box<dyn Analyst>],
    network: &Network,
    record: Record,
    second_looks: SecondLooks,
    request: Request,
) -> Result<Review, Error> {
    let request = request.with_entering_king(record.declaration_rule());
    let game = MainLine::of(&record)?;

    // 1. Search every position, and judge every move.
    let mut scan = Scan::of(analysts, &game, second_looks, request.for_stage(0.0..SCAN_SHARE))?;
    let mut verdicts = find_verdicts(analysts[0].prover(), &game, &mut scan, request);

    // 2. Find the moves that decided the game.
    let course = scan.course(&game);
    mark_losing_move(&mut verdicts, &course, &record);
    mark_repeats(&mut verdicts, &scan.positions);
    let turning_points = turning_points(&verdicts);

    // 3. Explain the turning points, which take longest, and then the other mistakes.
    let mut others = explained_mistakes(&verdicts);
    others.retain(|index| !turning_points.contains(index));
    let explained: Vec<usize> = turning_points.iter().copied().chain(others).collect();
    let progress = Progress::new(request.for_stage(SCAN_SHARE..1.0), explained.len());
    let judged = JudgedGame { game: &game, scan: &scan, verdicts: &verdicts };
    let commentaries = map_in_parallel(analysts, &explained, |analyst, &index| {
        let commentary =
            judged.comment(analyst, network, index, turning_points.contains(&index), request);
        progress.step();
        commentary
    })?;
    for (index, commentary) in explained.into_iter().zip(commentaries) {
        verdicts[index].commentary = Some(commentary);
    }
    remark_on_lost_positions(&mut verdicts, &course, &game);

    // 4. Praise the good moves, and say what would have followed the last one.
    for GoodMove { index, sentences } in
        find_good_moves(analysts, network, &game, &scan, &verdicts, request)?
    {
        verdicts[index].is_praised = true;
        verdicts[index].commentary = Some(Commentary::of_sentences(sentences));
    }
    let (end, searched) = (game.position(course.end()), &scan.positions[course.end()]);
    let final_sentences =
        explain_final_position(&mut *analysts[0], &record, &end, searched, request)?;

    // 5. Make each position's heat map.
    let maps = map_in_parallel(analysts, &Vec::from_iter(0..scan.positions.len()), |_, &index| {
        saliency::map(network, &game.position(index), Recipe::default(), request)
    })?;
    let Scan { positions, scale } = scan;
    Ok(Review {
        record,
        judge: analysts[0].name(),
        scale,
        positions,
        maps,
        verdicts,
        turning_points,
        course,
        final_sentences,
    })
}

/// A review that ends at a pass has not seen how the game was lost.
fn mark_losing_move(verdicts: &mut [Verdict], course: &Course, record: &Record) {
    if let Some(winner) = record.winner()
        && !record.has_pass()
        && let Some(index) = course.losing_move(!winner, course.end())
    {
        verdicts[index].is_losing_move = verdicts[index].is_blamed();
    }
}

/// A move that loses enough for a label, in a game that is already lost, has that said instead.
fn remark_on_lost_positions(verdicts: &mut [Verdict], course: &Course, game: &MainLine) {
    for (index, verdict) in verdicts.iter_mut().enumerate() {
        if verdict.is_already_lost
            && verdict.label().is_some()
            && let Some(better) = &verdict.better
        {
            let sentences = remarks::on_lost_position(game, course, index, better);
            verdict.commentary = Some(Commentary::of_sentences(sentences));
        }
    }
}

struct JudgedGame<'a> {
    game: &'a MainLine,
    scan: &'a Scan,
    verdicts: &'a [Verdict],
}

impl JudgedGame<'_> {
    /// Explains move `index`. A turning point gets half as many playouts again, and a tree.
    fn comment(
        &self,
        analyst: &mut dyn Analyst,
        network: &Network,
        index: usize,
        is_turning_point: bool,
        request: Request,
    ) -> Result<Commentary, Error> {
        let (position, verdict) = (self.game.position(index), &self.verdicts[index]);
        let assessment = self.scan.positions[index].assessment.clone();
        let played = self.scan.positions[index + 1].assessment.preceded_by(verdict.mv);
        analyst.forget();
        let objection = Objection::find(
            analyst.prover(),
            &position,
            &assessment,
            played,
            verdict.loss,
            Role::Played,
            request,
        );

        let parts = Parts { tree: is_turning_point, sentences: true, ..Parts::default() };
        let playouts =
            if is_turning_point { request.playouts() * 3 / 2 } else { request.playouts() };
        let explanation = comment_on(
            analyst,
            network,
            &position,
            assessment,
            Some(objection.clone()),
            parts,
            request.with_playouts(playouts),
        )?;
        let mut quiz = None;
        if is_turning_point || verdict.slip == Some(MateSlip::Missed) {
            quiz = Some(Quiz::judge_every_move(
                analyst,
                &explanation,
                &objection.line,
                self.scan.scale,
                request,
            )?);
        }
        let mut sentences = explanation.sentences;
        if let Some(repeat) = verdict.repeat {
            sentences.push(remarks::on_repeat(self.game, repeat, explanation.assessment.visits()));
        }
        Ok(Commentary { sentences, tree: explanation.tree, quiz, refutation: Some(objection.line) })
    }
}
