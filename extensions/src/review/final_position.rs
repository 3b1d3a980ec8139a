//! 投了図以下: what would have followed the last position of a game.

use mate::Verdict::NoMate;
use shogi::record::{Reason, Record};
use shogi::{Color, HAND_KINDS, PieceType, Position};

use super::course::{MIN_OPEN_RATE, MIN_RATE_NOT_LOST};
use super::scan::SearchedPosition;
use crate::analysis::{Analyst, Request};
use crate::commentary::reasons::find_reasons;
use crate::commentary::sentence::without_pass;
use crate::commentary::{Sentence, Threat, ThreatKind, Topic, quote};
use crate::concepts::material::worth;
use crate::language::{EN, JA};
use crate::{Error, Text};

/// Of a longer mate, only the beginning is put into words.
const MAX_QUOTED_MATE_PLIES: usize = 15;
/// So great a deficit, in pawns, is a reason to resign. Losing a silver for nothing makes it.
const MIN_DECISIVE_DEFICIT: i32 = 10;
/// Below this win rate for either side, the last position of a game is not called level.
const MIN_LEVEL_RATE: f32 = 0.42;

/// The last position of a game.
struct FinalPosition<'a> {
    position: &'a Position,
    searched: &'a SearchedPosition,
    /// What it is called: 投了図, or 終局図 if nobody is known to have resigned.
    name: &'static str,
}

/// What there is to say of `position`, the last that was reviewed of `record`. There is nothing
/// if the rules have ended the game there.
pub(super) fn explain_final_position(
    analyst: &mut dyn Analyst,
    record: &Record,
    position: &Position,
    searched: &SearchedPosition,
    request: Request,
) -> Result<Vec<Sentence>, Error> {
    if searched.assessment.lines.is_empty() || record.has_pass() {
        return Ok(Vec::new());
    }
    let outcome = record.outcome();
    let is_resignation = outcome.reason == Some(Reason::Resignation);
    let name = match (outcome.winner, outcome.reason) {
        _ if is_resignation => "投了図",
        (None, None | Some(Reason::Interruption)) => "最終図",
        _ => "終局図",
    };
    let end = FinalPosition { position, searched, name };
    let threat = searched.mating_threat.as_ref();
    let loser = outcome.winner.map(|winner| !winner);

    if let Some(mate) = threat.filter(|threat| threat.kind == ThreatKind::Mate) {
        return Ok(vec![end.mate(mate, loser)]);
    }
    if let Some(brinkmate) = threat.filter(|threat| threat.kind == ThreatKind::Brinkmate) {
        return Ok(vec![brinkmate.sentence(position)]);
    }
    match loser {
        Some(loser) if end.rate_of(loser) < MIN_RATE_NOT_LOST => {
            analyst.forget();
            end.reasons_to_resign(analyst, loser, request)
        }
        Some(loser) if is_resignation => Ok(vec![end.early_resignation(loser)]),
        _ => Ok(vec![end.standing(loser)]),
    }
}

/// What `side` has on the board and in hand, less what the other side has, in pawns.
fn material_lead(position: &Position, side: Color) -> i32 {
    let total = |color: Color| -> i32 {
        let on_board = (position.pieces())
            .filter(|(_, piece)| piece.color() == color && piece.piece_type() != PieceType::KING)
            .map(|(_, piece)| worth(piece.piece_type()));
        let in_hand = HAND_KINDS.map(|kind| worth(kind) * position.in_hand(color, kind) as i32);
        on_board.chain(in_hand).sum()
    };
    total(side) - total(!side)
}

impl FinalPosition<'_> {
    fn rate_of(&self, side: Color) -> engine::WinRate {
        self.searched.assessment.win_rate().for_black(self.position.turn()).of(side)
    }

    /// A sentence that is shown by the position's best line.
    fn estimate(&self, english: String, japanese: String) -> Sentence {
        let (assessment, text) = (&self.searched.assessment, Text::new(english, japanese));
        Sentence::searched(Topic::Standing, self.position, text, assessment.visits())
            .with_line(without_pass(assessment.best_moves()))
    }

    fn mate(&self, mate: &Threat, loser: Option<Color>) -> Sentence {
        let (name, mated) = (self.name, !mate.by);
        let shown = &mate.line[..mate.line.len().min(MAX_QUOTED_MATE_PLIES)];
        let Text { english: line, japanese: line_ja } = quote::moves(self.position, shown);
        let (more, more_ja) = if shown == mate.line { ("", "まで") } else { (" ...", "以下") };
        let (side, side_ja, plies) = (EN.side(mated), JA.side(mated), mate.line.len());
        let text = if self.position.turn() == mated {
            Text::new(
                format!(
                    "In the final position {side} is mated whatever the reply, as in {line}{more}."
                ),
                format!(
                    "{name}以下、{side_ja}玉はどう応じても詰みです。一例は{line_ja}{more_ja}。"
                ),
            )
        } else {
            let (yet, yet_ja) =
                if loser == Some(mate.by) { ("Yet in", "実は") } else { ("In", "") };
            Text::new(
                format!(
                    "{yet} the final position {} had mate in {plies}: {line}{more}.",
                    EN.side(mate.by)
                ),
                format!(
                    "{name}では、{yet_ja}{side_ja}玉に{line_ja}{more_ja}の{plies}手詰がありました。"
                ),
            )
        };
        Sentence::proved(Topic::Threat, self.position, text)
            .with_line(without_pass(&mate.line))
            .with_squares(self.position.king(mated).into_iter().collect())
    }

    /// Who stands better, where the game did not end for what is on the board.
    fn standing(&self, loser: Option<Color>) -> Sentence {
        let (name, blacks) = (self.name, self.rate_of(Color::Black));
        let leader = blacks.for_black(Color::Black).leader();
        if self.rate_of(!leader).get() >= MIN_LEVEL_RATE {
            let percent = blacks.percent();
            return self.estimate(
                format!("The final position is level ({percent}% for Black)."),
                format!("{name}の形勢は互角です（先手の勝率{percent}%）。"),
            );
        }
        let (side, side_ja, percent) =
            (EN.side(leader), JA.side(leader), self.rate_of(leader).percent());
        if loser == Some(leader) {
            self.estimate(
                format!("Yet on the board it was {side} who stood better ({percent}%)."),
                format!("ただし、{name}の形勢は敗れた{side_ja}が良く、勝率は{percent}%でした。"),
            )
        } else {
            self.estimate(
                format!("In the final position {side} stands better ({percent}%)."),
                format!("{name}の形勢は{side_ja}が良く、勝率は{percent}%です。"),
            )
        }
    }

    fn early_resignation(&self, loser: Color) -> Sentence {
        let (side, side_ja, rate) = (EN.side(loser), JA.side(loser), self.rate_of(loser));
        let percent = rate.percent();
        let Text { mut english, mut japanese } = if rate >= MIN_OPEN_RATE {
            Text::new(
                format!("{side} resigned in a position that was not lost ({percent}%)."),
                format!(
                    "投了図はまだ{side_ja}の負けではなく（勝率{percent}%）、早すぎる投了でした。"
                ),
            )
        } else {
            Text::new(
                format!("{side} was in trouble ({percent}%), but could have played on."),
                format!(
                    "投了図は{side_ja}が苦しいものの（勝率{percent}%）、まだ粘る余地がありました。"
                ),
            )
        };
        if self.position.turn() == loser {
            let mv = quote::moves(self.position, &self.searched.assessment.best_moves()[..1]);
            english += &format!(" The move was {}.", mv.english);
            japanese += &format!("指すなら{}です。", mv.japanese);
        }
        self.estimate(english, japanese)
    }

    /// For a position in which `loser` is lost, though no mate or brinkmate is proved.
    fn reasons_to_resign(
        &self,
        analyst: &mut dyn Analyst,
        loser: Color,
        request: Request,
    ) -> Result<Vec<Sentence>, Error> {
        let (position, name) = (self.position, self.name);
        let (side, side_ja, percent) =
            (EN.side(loser), JA.side(loser), self.rate_of(loser).percent());
        // The deficit must outlast the next move, which may be a recapture.
        let next = position.after(self.searched.assessment.best_moves()[0]);
        let deficit = material_lead(position, !loser).min(material_lead(&next, !loser));
        let (behind, behind_ja) = if deficit >= MIN_DECISIVE_DEFICIT {
            ("far behind in material, and ", "駒損が大きく、")
        } else {
            ("", "")
        };
        let mut sentences = vec![self.estimate(
            format!("In the final position {side} is {behind}lost ({percent}%)."),
            format!("{name}は{behind_ja}{side_ja}の敗勢です（勝率{percent}%）。"),
        )];
        if position.turn() != loser {
            return Ok(sentences);
        }
        if let Some(threatmate) = &self.searched.mating_threat {
            sentences.push(threatmate.sentence(position));
            if analyst.prover().prove(position, request) == NoMate
                && position.king(!loser).is_some()
            {
                let text = Text::new(
                    format!("{side} has no mate in return."),
                    format!("一方、{}玉に詰みはありません。", JA.side(!loser)),
                );
                sentences.push(Sentence::proved(Topic::Threat, position, text));
            }
        } else {
            sentences.extend(self.answer_to_best_defence(analyst, request)?);
        }
        Ok(sentences)
    }

    /// How the winner meets the loser's best move, if we can say why that answer is good.
    fn answer_to_best_defence(
        &self,
        analyst: &mut dyn Analyst,
        request: Request,
    ) -> Result<Option<Sentence>, Error> {
        let defence = self.searched.assessment.best_moves()[0];
        let after = self.position.after(defence);
        let assessment = analyst.assess(&after, request)?;
        let Some(answer) = assessment.lines.first() else { return Ok(None) };
        let reasons = find_reasons(analyst, &after, answer, None, request)?;
        let Some(reason) = reasons.into_iter().next() else { return Ok(None) };
        let (first, second) =
            (quote::moves(self.position, &[defence]), quote::moves(&after, &answer.moves[..1]));
        let Text { english, japanese } = reason.predicate;
        let text = Text::new(
            format!("{} is met by {}, which {english}.", first.english, second.english),
            format!("{}には{}があります。{japanese}。", first.japanese, second.japanese),
        );
        let sentence = Sentence::searched(Topic::Best, self.position, text, answer.visits);
        let line = [vec![Some(defence)], reason.line].concat();
        Ok(Some(sentence.with_line(line).with_squares(reason.squares)))
    }
}
