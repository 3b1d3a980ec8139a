//! The parts of 形勢判断 that make a lead, in words. Only what the board clearly shows is said.

use shogi::notation::kanji;
use shogi::{Color, HAND_KINDS, PieceType, Position};

use crate::Text;
use crate::concepts::Phase;
use crate::concepts::activity::is_idle;
use crate::concepts::balance::Balance;
use crate::concepts::board::{is_major, pieces_of, squares_of};
use crate::concepts::formation::Castle;
use crate::concepts::gain::pieces_in_english;
use crate::concepts::king_safety::{danger, guards, shelter};
use crate::concepts::material::{MIN_NOTABLE, immediate_gain, is_notable, worth};
use crate::language::{EN, JA};

/// The least leads that are put into words, as parts of a [`Balance`].
const MIN_SAFETY_LEAD: f32 = 0.3;
const MIN_ACTIVITY_LEAD: f32 = 0.15;
/// A king in less [`danger`] than this is not under attack.
const MIN_ATTACKED_DANGER: f32 = 2.0;

/// Who has won material, counted without promotions as players do.
enum Material {
    Level,
    /// The leader has the pieces `won` for those `given`.
    Ahead {
        won: Vec<PieceType>,
        given: Vec<PieceType>,
    },
    /// The leader has less, and has only the pieces `won` for those `given`.
    Behind {
        won: Vec<PieceType>,
        given: Vec<PieceType>,
    },
}

/// A sentence on why `leader` stands better, if some part clearly favours it.
pub(super) fn grounds(position: &Position, leader: Color) -> Option<Text> {
    let material = material(position, leader);
    // 「も」 adds a ground to the material.
    let is_added = matches!(material, Some(Material::Ahead { .. }));
    let balance = Balance::of(position).for_side(leader);
    let mut other = safer_king(position, leader, balance, is_added);
    // While material is changing hands, the pieces' activity is not what decides.
    if other.is_none() && material.is_some() {
        other = better_pieces(position, leader, balance, is_added);
    }
    let side = EN.side(leader);
    let (english, japanese) = match (material, other) {
        (Some(Material::Ahead { won, given }), other) => {
            let gain = in_english(&won, &given);
            let particle = if given.len() == 1 && won.len() == 1 { 'が' } else { 'の' };
            let gain_ja = format!("{}{particle}{}得", JA.side(leader), in_japanese(&won, &given));
            match other {
                Some(other) => (
                    format!("{side} has won {gain}, and {}", other.english),
                    format!("{gain_ja}で、{}", other.japanese),
                ),
                None => (format!("{side} has won {gain}"), format!("{gain_ja}です")),
            }
        }
        (_, None) => return None,
        (Some(Material::Behind { won, given }), Some(other)) => (
            format!("{side} has given up {}, but {}", in_english(&given, &won), other.english),
            format!(
                "{}は{}損ですが、{}",
                JA.side(leader),
                in_japanese(&given, &won),
                other.japanese
            ),
        ),
        (Some(Material::Level), Some(other)) => (
            format!("Material is level, but {}", other.english),
            format!("駒の損得はありませんが、{}", other.japanese),
        ),
        (None, Some(other)) => (other.english, other.japanese),
    };
    Some(Text::new(english + ".", japanese + "。"))
}

/// `None` in the middle of an exchange, in a game without the full set, and where it is arguable.
fn material(position: &Position, leader: Color) -> Option<Material> {
    let mut before = position.clone();
    let last_capture = position.last_move().and_then(|last| {
        before.undo();
        before.captured_by(last).map(|kind| (last.to_sq(), kind))
    });
    let is_unsettled = position.legal_moves().iter().any(|&mv| {
        immediate_gain(position, mv) >= MIN_NOTABLE
            || last_capture.is_some_and(|(square, kind)| square == mv.to_sq() && is_notable(kind))
    });
    if is_unsettled {
        return None;
    }
    let (mut won, mut given, mut net) = (Vec::new(), Vec::new(), 0);
    for kind in HAND_KINDS.into_iter().rev() {
        let count = |color| {
            let on_board = pieces_of(position, color).filter(|(_, it)| it.demote() == kind).count();
            on_board as i32 + position.in_hand(color, kind) as i32
        };
        let difference = count(leader) - count(!leader);
        if difference % 2 != 0 {
            return None;
        }
        // A piece that changes hands makes a difference of two.
        let surplus = difference / 2;
        net += surplus * worth(kind);
        if kind != PieceType::PAWN {
            let list = if surplus > 0 { &mut won } else { &mut given };
            list.extend(std::iter::repeat_n(kind, surplus.unsigned_abs() as usize));
        }
    }
    let worth_of = |kinds: &[PieceType]| kinds.iter().map(|&kind| worth(kind)).sum::<i32>();
    let without_pawns = worth_of(&won) - worth_of(&given);
    if won.is_empty() && given.is_empty() && net == 0 {
        Some(Material::Level)
    } else if without_pawns >= MIN_NOTABLE && net >= 2 {
        Some(Material::Ahead { won, given })
    } else if without_pawns <= -MIN_NOTABLE && net <= -2 {
        Some(Material::Behind { won, given })
    } else {
        None
    }
}

/// "a silver", "a bishop for a knight", or "material" where the list would be long.
fn in_english(more: &[PieceType], less: &[PieceType]) -> String {
    match (more.len(), less.len()) {
        (1 | 2, 0) => pieces_in_english(more, "a"),
        (1, 1) => format!("{} for {}", pieces_in_english(more, "a"), pieces_in_english(less, "a")),
        _ => "material".to_owned(),
    }
}

/// What comes before 得 or 損: 銀, 金桂, 角桂交換の駒, or 駒 where the list would be long.
fn in_japanese(more: &[PieceType], less: &[PieceType]) -> String {
    match (more, less) {
        (&[only], []) => JA.piece(only).to_owned(),
        (&[first, second], []) if first != second => format!("{}{}", kanji(first), kanji(second)),
        (&[more], &[less]) => format!("{}{}交換の駒", kanji(more), kanji(less)),
        _ => "駒".to_owned(),
    }
}

fn safer_king(
    position: &Position,
    leader: Color,
    balance: Balance,
    is_added: bool,
) -> Option<Text> {
    if balance.king_safety < MIN_SAFETY_LEAD || position.in_check() {
        return None;
    }
    let (own_danger, their_danger) = (danger(position, leader), danger(position, !leader));
    // Players disagree about which of two castles is firmer, unless the gap is wide.
    let least_lead = if Castle::of(position, !leader).is_some() { 2.5 } else { 1.0 };
    let is_firmer = shelter(position, leader) >= shelter(position, !leader) + least_lead
        && guards(position, leader).len() >= guards(position, !leader).len().max(2);
    let (side, side_ja) = (EN.side(leader), JA.side(leader));
    let particle = if is_added { 'も' } else { 'は' };
    if is_firmer && own_danger < MIN_ATTACKED_DANGER {
        Some(Text::new(
            format!("{side}'s king is better guarded"),
            format!("玉{particle}{side_ja}のほうが堅い形です"),
        ))
    } else if their_danger >= MIN_ATTACKED_DANGER.max(2.0 * own_danger) {
        Some(Text::new(
            format!("{side}'s king is safer"),
            format!("玉{particle}{side_ja}のほうが安全です"),
        ))
    } else {
        None
    }
}

/// The opponent's shut-in rook or bishop, or a dragon or a horse to which it has no answer.
fn better_pieces(
    position: &Position,
    leader: Color,
    balance: Balance,
    is_added: bool,
) -> Option<Text> {
    if balance.activity < MIN_ACTIVITY_LEAD || Phase::of(position) == Phase::Opening {
        return None;
    }
    let shut_in = |color| {
        let mut pieces = pieces_of(position, color);
        pieces.find(|&(square, kind)| is_major(kind) && is_idle(position, square))
    };
    if let (Some((_, kind)), None) = (shut_in(!leader), shut_in(leader)) {
        let particle = if is_added { 'も' } else { 'が' };
        return Some(Text::new(
            format!("{}'s {} is shut in", EN.side(!leader), EN.piece(kind)),
            format!("{}の{}{particle}働いていません", JA.side(!leader), JA.piece(kind)),
        ));
    }
    let promoted = |color| {
        let mut kinds = [PieceType::DRAGON, PieceType::HORSE].into_iter();
        kinds.find(|&kind| squares_of(position, color, kind).next().is_some())
    };
    let kind = promoted(leader)?;
    if promoted(!leader).is_some() || position.in_hand(!leader, PieceType::ROOK) > 0 {
        return None;
    }
    let japanese = if is_added {
        format!("{}も作っています", JA.piece(kind))
    } else {
        format!("{}は{}を作っています", JA.side(leader), JA.piece(kind))
    };
    Some(Text::new(format!("{} has made a {}", EN.side(leader), EN.piece(kind)), japanese))
}

#[test]
fn a_lead_is_put_down_to_what_the_board_shows() {
    for (sfen, japanese) in [
        ("startpos", None),
        ("4k4/9/9/9/9/9/9/9/4K4 b 2S 1", Some("先手の銀得です。")),
        (
            "4k4/9/ppp6/gg7/9/9/6PPP/4G1SK1/5G3 b S 1",
            Some("先手の銀得で、玉も先手のほうが堅い形です。"),
        ),
        (
            "4k4/9/ppp6/ggs6/9/9/6PPP/4G1SK1/5G3 b - 1",
            Some("駒の損得はありませんが、玉は先手のほうが堅い形です。"),
        ),
        (
            "rn2k4/l8/9/9/9/9/9/7R1/4K4 b NL 80",
            Some("駒の損得はありませんが、後手の飛車が働いていません。"),
        ),
        // White is about to take the silver back.
        ("4k4/4S4/9/9/9/9/9/9/4K4 w S 1", None),
    ] {
        let found = grounds(&Position::parse(sfen).unwrap(), Color::Black);
        assert_eq!(found.map(|text| text.japanese).as_deref(), japanese, "{sfen}");
    }
}
