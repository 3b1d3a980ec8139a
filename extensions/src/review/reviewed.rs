//! A finished review, and what can be read from it.

use engine::{BlackWinRate, WinRate};
use shogi::record::Record;
use shogi::{Color, Position};

use super::loss::LossScale;
use super::scan::SearchedPosition;
use super::verdict::Verdict;
use crate::commentary::Sentence;
use crate::concepts::Phase;
use crate::concepts::formation::Formation;
use crate::saliency::Map;
use crate::{Basis, Language};

/// Castles are named as they stand when the opening ends, but not before this move.
const MIN_MOVES_FOR_FORMATION: usize = 40;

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

    /// The side to move in position `index`.
    pub(super) fn mover(&self, index: usize) -> Color {
        let first = self.record.start().turn();
        if index.is_multiple_of(2) { first } else { !first }
    }

    /// Black's win rate in position `index`.
    pub fn black_rate(&self, index: usize) -> BlackWinRate {
        self.positions[index].assessment.win_rate().for_black(self.mover(index))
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
    /// unless the next move's own sentences tell it, or a mate is only being played out.
    pub fn threat_sentence(&self, index: usize, position: &Position) -> Option<Sentence> {
        let threat = self.positions[index].mating_threat.as_ref()?;
        let mates = |index: usize| self.positions[index].mating_side() == Some(threat.by);
        if let Some(verdict) = self.verdicts.get(index) {
            let is_played_out = index > 0 && mates(index) && mates(index - 1);
            if verdict.commentary.is_some() || is_played_out {
                return None;
            }
        }
        Some(threat.sentence(position))
    }

    /// The opening, with the castles as they stood when it ended.
    pub(super) fn formation(&self) -> Formation {
        let opening = self.verdicts.iter().take_while(|verdict| verdict.phase == Phase::Opening);
        let length = opening.count().max(MIN_MOVES_FOR_FORMATION);
        let moves: Vec<_> = self.verdicts.iter().take(length).map(|verdict| verdict.mv).collect();
        Formation::of(&self.record.start().after_line(&moves))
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
