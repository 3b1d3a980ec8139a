//! 戦法: what one side does with its rook and its attacking silver.

use shogi::{Color, PieceType, Position};

use super::name::Name;
use super::pattern::has;
use crate::concepts::board::file_for;

/// Bishops that are exchanged later than this do not name the strategy.
const MAX_BISHOP_EXCHANGE_MOVE: u32 = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Strategy {
    CentralRook,
    GokigenCentralRook,
    FourthFileRook,
    ThirdFileRook,
    Ishida,
    OpposingRook,
    BishopExchangeRangingRook,
    RightFourthFileRook,
    ClimbingSilver,
    RapidSilver,
    RecliningSilver,
}

impl Strategy {
    pub(crate) fn name(self) -> Name {
        match self {
            Self::CentralRook => Name("Central Rook", "中飛車"),
            Self::GokigenCentralRook => Name("Gokigen Central Rook", "ゴキゲン中飛車"),
            Self::FourthFileRook => Name("Fourth File Rook", "四間飛車"),
            Self::ThirdFileRook => Name("Third File Rook", "三間飛車"),
            Self::Ishida => Name("Ishida Style", "石田流"),
            Self::OpposingRook => Name("Opposing Rook", "向かい飛車"),
            Self::BishopExchangeRangingRook => {
                Name("Bishop Exchange Ranging Rook", "角交換振り飛車")
            }
            Self::RightFourthFileRook => Name("Right Fourth File Rook", "右四間飛車"),
            Self::ClimbingSilver => Name("Climbing Silver", "棒銀"),
            Self::RapidSilver => Name("Rapid Advancing Silver", "早繰り銀"),
            Self::RecliningSilver => Name("Reclining Silver", "腰掛け銀"),
        }
    }

    /// Whether it is a kind of 振り飛車.
    pub(crate) fn is_ranging(self) -> bool {
        !matches!(
            self,
            Self::RightFourthFileRook
                | Self::ClimbingSilver
                | Self::RapidSilver
                | Self::RecliningSilver
        )
    }

    /// What `color` has chosen in the `early` positions of a game, which are in the order of play.
    pub(super) fn of(early: &[Position], color: Color) -> Option<Self> {
        let first_ranging = |color| early.iter().find_map(|position| ranging_rook(position, color));
        let opponent_ranges = first_ranging(!color).is_some();
        match first_ranging(color) {
            // The special kinds are ways to meet a static rook.
            Some(plain) if opponent_ranges => Some(plain),
            Some(plain) => {
                early.iter().find_map(|it| special_kind(it, color, plain)).or(Some(plain))
            }
            None if early.iter().any(|it| is_right_fourth_file(it, color)) => {
                Some(Self::RightFourthFileRook)
            }
            None => early.iter().find_map(|it| attacking_silver(it, color, opponent_ranges)),
        }
    }
}

fn king_file(position: &Position, color: Color) -> Option<usize> {
    position.king(color).map(|king| file_for(color, king))
}

fn ranging_rook(position: &Position, color: Color) -> Option<Strategy> {
    if king_file(position, color)? > 5 {
        return None;
    }
    let places = [
        ("R58", Strategy::CentralRook),
        ("R68", Strategy::FourthFileRook),
        ("R78", Strategy::ThirdFileRook),
        ("R76 P75", Strategy::ThirdFileRook),
        ("R88", Strategy::OpposingRook),
    ];
    places.into_iter().find(|(pattern, _)| has(position, color, pattern)).map(|(_, found)| found)
}

/// The special kind of the `plain` ranging rook that this position shows.
fn special_kind(position: &Position, color: Color, plain: Strategy) -> Option<Strategy> {
    let has = |pattern| has(position, color, pattern);
    let bishops_are_exchanged = position.move_number() <= MAX_BISHOP_EXCHANGE_MOVE
        && Color::iter().all(|color| position.in_hand(color, PieceType::BISHOP) > 0);
    if plain == Strategy::CentralRook {
        // It is White's opening, with the bishop's diagonal left open.
        let is_gokigen =
            color == Color::White && has("R58 P76 P67 B88") && (has("P56") || has("P55"));
        is_gokigen.then_some(Strategy::GokigenCentralRook)
    } else if has("R76 P75") || plain == Strategy::ThirdFileRook && has("R78 P75") {
        Some(Strategy::Ishida)
    } else {
        bishops_are_exchanged.then_some(Strategy::BishopExchangeRangingRook)
    }
}

fn is_right_fourth_file(position: &Position, color: Color) -> bool {
    king_file(position, color) >= Some(5)
        && (has(position, color, "R48 P46 S56") || has(position, color, "R48 P46 S47"))
}

fn attacking_silver(position: &Position, color: Color, opponent_ranges: bool) -> Option<Strategy> {
    let has = |pattern| has(position, color, pattern);
    if king_file(position, color)? < 5 {
        None
    } else if has("R28 S26") || has("R28 S27") {
        Some(Strategy::ClimbingSilver)
    } else if opponent_ranges {
        // The other two names belong to games of two static rooks.
        None
    } else if has("R2* S46 P57 P47 N29") && (has("P36") || has("P35")) {
        Some(Strategy::RapidSilver)
    } else {
        has("R2* S56 P57 P46").then_some(Strategy::RecliningSilver)
    }
}
