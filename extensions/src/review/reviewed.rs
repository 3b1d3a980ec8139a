//! A finished review, and what can be read from it.

use engine::{BlackWinRate, WinRate};
use shogi::record::Record;
use shogi::{Color, Position};

use super::course::Course;
use super::loss::LossScale;
use super::scan::SearchedPosition;
use super::turning_points::explained_mistakes;
use super::verdict::Verdict;
use crate::commentary::Sentence;
use crate::concepts::Phase;
use crate::concepts::formation::Formation;
use crate::saliency::Map;
use crate::{Basis, Language};

/// A player who is shown first is shown this many of their mistakes, if they made so many.
const MIN_OWN_MISTAKES: usize = 3;

/// A reviewed game. Position `index` is the one before move `index`, both counted from 0.
pub struct Review {
    /// The game.
    pub record: Record,
    /// Whose scores these are.
    pub judge: String,
    pub(super) scale: LossScale,
    /// One for each position, the last included.
    pub positions: Vec<SearchedPosition>,
    /// Likewise.
    pub maps: Vec<Map>,
    /// One for each move.
    pub verdicts: Vec<Verdict>,
    /// Indices of moves, in order.
    pub turning_points: Vec<usize>,
    pub(super) course: Course,
    /// What would have followed the last position.
    pub(super) final_sentences: Vec<Sentence>,
}

impl Review {
    /// Visits each position, from the first to the last, with its index.
    pub fn for_each_position(&self, mut visit: impl FnMut(usize, &Position)) {
        let mut position = self.record.start();
        for (index, verdict) in self.verdicts.iter().enumerate() {
            visit(index, &position);
            position.play(verdict.mv);
        }
        visit(self.verdicts.len(), &position);
    }

    /// Position `index`.
    pub fn position(&self, index: usize) -> Position {
        let moves: Vec<_> = self.verdicts[..index].iter().map(|verdict| verdict.mv).collect();
        self.record.start().after_line(&moves)
    }

    /// The index of the move after which the loser never recovered.
    pub(super) fn losing_move(&self) -> Option<usize> {
        self.verdicts.iter().position(|verdict| verdict.is_losing_move)
    }

    /// The indices of the moves that are praised.
    pub fn good_moves(&self) -> impl Iterator<Item = usize> {
        (0..self.verdicts.len()).filter(|&index| self.verdicts[index].is_praised)
    }

    /// The turning points that are moves of `side`, and its greatest other mistakes if those are
    /// few. They are indices of moves, in order.
    pub fn mistakes_of(&self, side: Color) -> Vec<usize> {
        let is_own = |index: &usize| self.mover(*index) == side;
        let mut mistakes: Vec<usize> = self.turning_points.iter().copied().filter(is_own).collect();
        for index in explained_mistakes(&self.verdicts).into_iter().filter(is_own) {
            if mistakes.len() < MIN_OWN_MISTAKES && !mistakes.contains(&index) {
                mistakes.push(index);
            }
        }
        mistakes.sort_unstable();
        mistakes
    }

    /// The side to move in position `index`.
    pub fn mover(&self, index: usize) -> Color {
        let first = self.record.start().turn();
        if index.is_multiple_of(2) { first } else { !first }
    }

    /// Black's win rate in position `index`.
    pub fn black_rate(&self, index: usize) -> BlackWinRate {
        self.course.rates[index]
    }

    /// The mover's win rate before move `index`, and after it.
    pub(super) fn rates_around(&self, index: usize) -> [WinRate; 2] {
        let rate = |index: usize| self.positions[index].assessment.win_rate();
        [rate(index), rate(index + 1).for_opponent()]
    }

    /// In a handicap game: the mover's win rate before move `index` and after it, had the start
    /// been nearly even.
    pub fn levelled_rates(&self, index: usize) -> Option<[WinRate; 2]> {
        let levelled = |rate| self.scale.levelled(self.mover(index), rate);
        (!self.scale.is_even()).then(|| self.rates_around(index).map(levelled))
    }

    /// What the score of position `index` rests on.
    pub fn basis(&self, index: usize) -> Basis {
        let searched = &self.positions[index];
        let is_ours = searched.assessment.lines.is_empty() || searched.mating_side().is_some();
        if is_ours && searched.assessment.score.is_proved() {
            Basis::Proved
        } else {
            Basis::Searched
        }
    }

    /// The sentence on a mate, threatmate or brinkmate in `position`, which has this `index`,
    /// unless other sentences tell it, or a mate is only being played out or missed again.
    pub fn threat_sentence(&self, index: usize, position: &Position) -> Option<Sentence> {
        let threat = self.positions[index].mating_threat.as_ref()?;
        let mates = |index: usize| self.positions[index].mating_side() == Some(threat.by);
        let is_told = match self.verdicts.get(index) {
            Some(verdict) => {
                let is_played_out = index > 0 && mates(index) && mates(index - 1);
                verdict.commentary.is_some() || verdict.repeat.is_some() || is_played_out
            }
            None => !self.final_sentences.is_empty(),
        };
        (!is_told).then(|| threat.sentence(position))
    }

    /// The opening, with the castles as they stood when it ended.
    pub(super) fn formation(&self) -> Formation {
        let opening = self.verdicts.iter().take_while(|verdict| verdict.phase == Phase::Opening);
        Formation::of_game(&self.record, opening.count())
    }

    /// The two players.
    pub fn title(&self, language: Language) -> String {
        let [black, white] =
            [Color::Black, Color::White].map(|color| language.player(&self.record, color));
        format!("▲{black} {} △{white}", language.pick("vs", "対"))
    }

    /// The event, the date, the handicap, the opening and the castles, as far as they are known.
    pub fn setting(&self, language: Language) -> Vec<String> {
        let formation = self.formation();
        let headers =
            ["棋戦", "開始日時", "対局日"].into_iter().filter_map(|name| self.record.header(name));
        let handicap = self.record.handicap().filter(|name| *name != "平手");
        let handicap = handicap.map(|name| language.handicap(name));
        let opening = formation.opening.map(|name| name.of(language));
        let mut facts: Vec<String> =
            headers.chain(handicap).chain(opening).map(str::to_owned).collect();
        for (color, mark) in [(Color::Black, '▲'), (Color::White, '△')] {
            let names: Vec<&str> =
                formation.names_of(color).map(|name| name.without_article(language)).collect();
            if !names.is_empty() {
                facts.push(format!("{mark}{}", names.join(language.pick(", ", "・"))));
            }
        }
        facts
    }
}
