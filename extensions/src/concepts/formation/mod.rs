//! The names of openings, strategies and castles.

mod castle;
mod name;
mod opening;
mod pattern;
mod strategy;

use shogi::record::Record;
use shogi::{Color, Position};

use super::phase::Phase;
use crate::Language;
pub(crate) use castle::Castle;
pub(crate) use name::Name;
use opening::{DOUBLE_RANGING, static_opening};
pub(crate) use strategy::Strategy;

/// The opening and the strategies are settled by this move.
const MAX_OPENING_MOVE: u32 = 40;

/// What the game so far is called.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) struct Formation {
    /// A name for both sides' play.
    pub(crate) opening: Option<Name>,
    /// Black's, then White's.
    strategies: [Option<Strategy>; 2],
    castles: [Option<Name>; 2],
}

impl Formation {
    /// The opening comes from the game's early positions, and the castles from this one.
    pub(crate) fn of(position: &Position) -> Self {
        let early = early_positions(position);
        let sides = [Color::Black, Color::White];
        let strategies = sides.map(|color| Strategy::of(&early, color));
        let ranges = |color: Color| strategies[color.to_index()].is_some_and(Strategy::is_ranging);
        let opening = match sides.map(ranges) {
            [false, false] => static_opening(&early),
            [true, true] => Some(DOUBLE_RANGING),
            _ => None,
        };
        // After 四間飛車, the name 振り飛車穴熊 would say the same thing twice.
        let castles = sides.map(|color| {
            let castle = Castle::of(position, color)?;
            Some(if ranges(color) { castle.name } else { castle.name_with_rook(position, color) })
        });
        Self { opening, strategies, castles }
    }

    /// With the castles as they stood after the `opening_length` moves of the opening, or at
    /// [`MAX_OPENING_MOVE`] if that is later.
    pub(crate) fn of_game(record: &Record, opening_length: usize) -> Self {
        let mut moves = record.moves();
        moves.truncate(opening_length.max(MAX_OPENING_MOVE as usize));
        Self::of(&record.start().after_line(&moves))
    }

    /// The one name under which `record`, whose formation this is, is filed for `color`.
    pub(crate) fn filed_under(&self, record: &Record, color: Color, language: Language) -> String {
        if let Some(handicap) = record.handicap().filter(|name| *name != "平手") {
            language.handicap(handicap).into()
        } else if let Some(name) = self.opening.or(self.strategy(color)) {
            name.of(language).into()
        } else if let Some(theirs) = self.strategy(!color).map(|name| name.of(language)) {
            language.pick(format!("Against {theirs}"), format!("対{theirs}"))
        } else {
            language.pick("Other", "その他").into()
        }
    }

    /// What `color` does with its rook or its attacking silver.
    pub(crate) fn chosen_strategy(&self, color: Color) -> Option<Strategy> {
        self.strategies[color.to_index()]
    }

    /// The name of the [`Formation::chosen_strategy`], such as 四間飛車.
    pub(crate) fn strategy(&self, color: Color) -> Option<Name> {
        self.chosen_strategy(color).map(Strategy::name)
    }

    pub(crate) fn castle(&self, color: Color) -> Option<Name> {
        self.castles[color.to_index()]
    }

    /// The strategy and the castle of `color`, as far as it has them.
    pub(crate) fn names_of(&self, color: Color) -> impl Iterator<Item = Name> {
        self.strategy(color).into_iter().chain(self.castle(color))
    }

    /// Whether both sides have the same names.
    pub(crate) fn is_mirrored(&self) -> bool {
        self.names_of(Color::Black).eq(self.names_of(Color::White))
    }
}

/// The positions that can show the opening, in the order of play. There are none if the game is
/// known only from a position that is past it.
fn early_positions(position: &Position) -> Vec<Position> {
    let mut earlier = position.clone();
    let mut early = Vec::new();
    while earlier.moves().len() > 0 {
        if earlier.move_number() <= MAX_OPENING_MOVE {
            early.push(earlier.clone());
        }
        earlier.undo();
    }
    if Phase::of(&earlier) != Phase::Opening {
        return Vec::new();
    }
    early.push(earlier);
    early.reverse();
    early
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::JA;

    /// The opening, Black's names and White's, parted by slashes.
    fn names(moves: &str) -> String {
        let formation =
            Formation::of(&Position::parse(&format!("startpos moves {moves}")).unwrap());
        let side = |color| formation.names_of(color).map(|name| name.of(JA)).collect::<String>();
        let opening = formation.opening.map_or("", |name| name.of(JA));
        format!("{opening}/{}/{}", side(Color::Black), side(Color::White))
    }

    #[test]
    fn well_known_openings_are_named() {
        let exchange = "7g7f 8c8d 2g2f 4a3b 6i7h 8d8e 8h7g 3c3d 7i8h 2b7g+ 8h7g 3a2b";
        for (moves, expected) in [
            (
                "7g7f 3c3d 2g2f 8c8d 2f2e 8d8e 6i7h 4a3b 2e2d 2c2d 2h2d 8e8f 8g8f 8b8f 2d3d",
                "横歩取り//",
            ),
            ("2g2f 8c8d 2f2e 8d8e 6i7h 4a3b 3i3h 7a7b", "相掛かり//"),
            (exchange, "角換わり//"),
            (
                &format!("{exchange} 3i3h 7a7b 3h2g 6c6d 2f2e 7b6c 2g2f 6c5d"),
                "角換わり/棒銀/腰掛け銀",
            ),
            (&format!("{exchange} 3i4h 7a7b 3g3f 6c6d 4h3g 7b6c 3g4f"), "角換わり/早繰り銀/"),
            ("7g7f 8c8d 7i6h 3c3d 6h7g 7a6b 6i7h 4a3b", "矢倉//"),
            ("7g7f 3c3d 6g6f 8b3b 8h7g 3d3e 2h8h", "相振り飛車/向かい飛車/三間飛車"),
            ("7g7f 3c3d 2g2f 5c5d 2f2e 8b5b", "//ゴキゲン中飛車"),
            ("7g7f 3c3d 2g2f 4c4d 2f2e 2b3c 3i4h 8b5b", "//中飛車"),
            ("7g7f 3c3d 7f7e 8c8d 2h7h", "/石田流/"),
            ("7g7f 3c3d 2g2f 8b4b 5i6h 2b8h+ 7i8h", "//角交換振り飛車"),
            (
                "7g7f 3c3d 2g2f 4c4d 3i4h 8b4b 5i6h 5a6b 6h7h 6b7b 4i5h 7b8b 5g5f 7a7b 9g9f 4a5b",
                "/舟囲い/四間飛車美濃囲い",
            ),
        ] {
            assert_eq!(names(moves), expected, "{moves}");
        }
    }
}
