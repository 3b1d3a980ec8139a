//! How accurately each player played.

use shogi::Color;
use strum::VariantArray;

use super::reviewed::Review;
use super::verdict::{Label, Verdict};
use crate::Language;
use crate::concepts::Phase;
use crate::document::Block;
use crate::skill::Rules;

/// A move's accuracy halves with every so much win rate that it loses.
const LOSS_THAT_HALVES: f32 = 0.1;

/// The mean accuracy of moves with these losses, from 0 to 100; `None` if there is no move.
pub(super) fn accuracy(losses: impl Iterator<Item = f32>) -> Option<f32> {
    let each: Vec<f32> = losses.map(|loss| 100.0 * (-loss / LOSS_THAT_HALVES).exp2()).collect();
    (!each.is_empty()).then(|| each.iter().sum::<f32>() / each.len() as f32)
}

pub(super) fn accuracy_text(losses: impl Iterator<Item = f32>) -> String {
    accuracy(losses).map_or("–".into(), |accuracy| format!("{accuracy:.0}"))
}

impl Review {
    fn verdicts_of(&self, color: Color) -> impl Iterator<Item = &Verdict> {
        self.verdicts.iter().skip(usize::from(self.mover(0) != color)).step_by(2)
    }

    pub(super) fn losses(&self, color: Color) -> impl Iterator<Item = f32> {
        self.verdicts_of(color).map(|verdict| verdict.loss)
    }

    pub(super) fn losses_in(&self, color: Color, phase: Phase) -> impl Iterator<Item = f32> {
        self.verdicts_of(color)
            .filter(move |verdict| verdict.phase == phase)
            .map(|verdict| verdict.loss)
    }

    /// Each player's accuracy by phase, their marked moves, and their style.
    pub fn scorecard(&self, language: Language) -> Vec<Block> {
        let row = |name: &str, cell: &dyn Fn(Color) -> String| {
            vec![name.into(), cell(Color::Black), cell(Color::White)]
        };
        let mut rows = vec![row(language.pick("Accuracy", "正確度"), &|color| {
            accuracy_text(self.losses(color))
        })];
        for phase in Phase::ALL {
            let name = format!("　{}", phase.name(language));
            rows.push(row(&name, &|color| accuracy_text(self.losses_in(color, phase))));
        }
        for &label in Label::VARIANTS {
            let count = |color| {
                self.verdicts_of(color).filter(|verdict| verdict.blame() == Some(label)).count()
            };
            rows.push(row(label.name(language), &|color| count(color).to_string()));
        }
        let mut blocks = vec![
            Block::Heading(language.pick("The players", "対局者の成績").into()),
            Block::Table { head: row("", &|color| language.player(&self.record, color)), rows },
        ];
        if let Ok(style) = Rules::shipped().estimate(&self.record) {
            blocks.extend(style.to_section(language));
        }
        blocks
    }
}

#[test]
fn accuracy_halves_with_each_ten_points() {
    assert_eq!(accuracy([0.0, 0.1, 0.2, 0.2].into_iter()), Some(50.0));
    assert_eq!(accuracy_text(std::iter::empty()), "–");
}
