//! The verdict on the move that led to a position.

use engine::WinRate;
use shogi::Position;

use crate::analysis::{Analyst, Assessment, Network, Request};
use crate::commentary::{Objection, Parts, Role, Sentence, Topic, comment_on, quote};
use crate::review::{Label, Mark};
use crate::{Error, Language, Text};

/// A smaller search of the position before the move is too unsure to call the move a mistake.
const MIN_PLAYOUTS_TO_JUDGE: u64 = 64;
/// A verdict no longer holds once the position's win rate has moved by this much.
const MAX_DRIFT: f32 = 0.05;

/// How the person came to the move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    /// By stepping through a game. Only a mistake is explained.
    Stepping,
    /// By trying it out. A good move gets its reasons too.
    Trying,
}

/// What is said of the move just played.
#[derive(Debug, Clone)]
pub struct LastMove {
    /// What it is called, if it loses enough to have a name.
    pub mark: Option<Mark>,
    /// About the position before the move. There is at least one.
    pub sentences: Vec<Sentence>,
    /// The win rate after the move that the verdict rests on.
    rate_after: WinRate,
}

impl LastMove {
    /// Judges the last move of `position`, whose assessment is `now`. `earlier` is that of the
    /// position before it, which is searched if it is not given. `None` if there was no move, or if
    /// the budget is too small for that search.
    ///
    /// # Errors
    /// The request was stopped, or the backend or the judge failed.
    pub fn judge(
        analyst: &mut dyn Analyst,
        network: &Network,
        position: &Position,
        now: &Assessment,
        earlier: Option<Assessment>,
        occasion: Occasion,
        request: Request,
    ) -> Result<Option<Self>, Error> {
        let (Some(mv), Some(before)) = (position.last_move(), position.before_last_move()) else {
            return Ok(None);
        };
        let earlier = match earlier {
            Some(earlier) => earlier,
            None if request.playouts() < MIN_PLAYOUTS_TO_JUDGE => return Ok(None),
            None => analyst.assess(&before, request)?,
        };
        let Some(&best) = earlier.best_moves().first() else { return Ok(None) };
        let played = now.preceded_by(mv);
        let loss = Self::loss(position, &earlier, now);
        let (label, rate_after) = (Label::of(loss), now.win_rate());

        let sentences = if label.is_some() || occasion == Occasion::Trying {
            let role = match occasion {
                Occasion::Stepping => Role::Played,
                Occasion::Trying if label.is_some() => Role::Tried,
                Occasion::Trying => Role::Asked,
            };
            let prover = analyst.prover();
            let objection = Objection::find(prover, &before, &earlier, played, loss, role, request);
            let parts = Parts { sentences: true, ..Parts::default() };
            let mut said =
                comment_on(analyst, network, &before, earlier, Some(objection), parts, request)?;
            let is_on_move = |topic| matches!(topic, Topic::Alternative | Topic::Best);
            // A sound move needs no other beside it.
            if label.is_none() && said.sentences.iter().any(|it| it.topic == Topic::Alternative) {
                said.sentences.retain(|it| it.topic == Topic::Alternative);
            }
            // Where there was a mate, its sentence stands for the best move's.
            if said.sentences.iter().any(|it| is_on_move(it.topic)) {
                said.sentences.retain(|it| is_on_move(it.topic));
            }
            said.sentences.sort_by_key(|it| it.topic != Topic::Alternative);
            said.sentences
        } else {
            let Text { english: name, japanese: name_ja } = quote::moves(&before, &[mv]);
            let text = if best == mv {
                Text::new(
                    format!("{name} was the best move."),
                    format!("直前の{name_ja}は最善手です。"),
                )
            } else {
                let best = quote::moves(&before, &[best]);
                Text::new(
                    format!("{name} was about as good as {}.", best.english),
                    format!("直前の{name_ja}は、{}と大差ありません。", best.japanese),
                )
            };
            let sentence = Sentence::searched(Topic::Alternative, &before, text, played.visits);
            let line = played.moves.into_iter().map(Some).collect();
            vec![sentence.with_line(line).with_squares(vec![mv.to_sq()])]
        };
        let mark = label.map(Mark::Label);
        Ok((!sentences.is_empty()).then_some(Self { mark, sentences, rate_after }))
    }

    /// The win rate that the last move of `position` gave away.
    pub(super) fn loss(position: &Position, earlier: &Assessment, now: &Assessment) -> f32 {
        let was_best = earlier.best_moves().first().copied() == position.last_move();
        if was_best { 0.0 } else { earlier.win_rate() - now.win_rate().for_opponent() }
    }

    /// Whether the search, which has got to `now`, still bears the verdict out.
    pub(super) fn holds(&self, now: &Assessment) -> bool {
        (now.win_rate() - self.rate_after).abs() < MAX_DRIFT
    }

    /// Its sentences in a row, after the move's name if it has one.
    pub(super) fn text(&self, language: Language) -> String {
        let sentences: Vec<String> =
            self.sentences.iter().map(|it| it.labelled(language)).collect();
        let heading = self.mark.map_or(String::new(), |mark| {
            let name = mark.name(language);
            language.pick(format!("{name}: "), format!("【{name}】"))
        });
        heading + &sentences.join(" ")
    }
}
