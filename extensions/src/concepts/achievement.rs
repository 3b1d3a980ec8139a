//! What one side achieves along a line: material, a promoted piece, a breach in the castle.

use shogi::{Color, Move, PieceType, Position, Square, coordinates};

use super::gain::MaterialGain;
use super::material::{MIN_NOTABLE, exchange_gain, immediate_gain, origin, worth};
use crate::Text;
use crate::language::{EN, JA};

/// Anything further off than this is too uncertain to name, and too long to read.
pub(crate) const MAX_PLIES: usize = 8;
/// The weight of making a tokin.
const MIN_GRAVE_WEIGHT: u32 = 56;
/// A piece this near a king guards it, or attacks it.
const NEAR_KING: i8 = 2;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Kind {
    /// It threatens mate.
    Threatmate,
    Material(MaterialGain),
    /// It takes a gold or a silver from beside the king, at whatever price.
    StripsGuard(PieceType),
    /// It makes this piece, which is not captured.
    Promotion(PieceType),
    /// Its rook's pawn, or the rook behind it, promotes on the rook's file.
    BreaksRookFile,
    /// It gets the other side's rook or bishop into its hand, in a trade; perhaps for its own.
    MajorPiece {
        won: PieceType,
        given: Option<PieceType>,
    },
    /// It leaves a pawn standing near the king, for pieces to be dropped beside.
    Foothold,
    /// Its checks drive the king up the board or away from its guards.
    DrivesKingOut,
    /// It wins pawns and loses nothing.
    Pawns,
}

/// One thing that a side achieves.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Achievement {
    pub(crate) kind: Kind,
    /// The length of the line up to the move that achieves it.
    pub(crate) plies: usize,
    /// Where that move goes, or where the most valuable piece is won.
    pub(crate) square: Square,
}

/// An achievement in words. The Japanese verbs lack their ます, so that two can be joined.
struct Words {
    /// An infinitive: "make a dragon".
    english: String,
    /// 竜を作る.
    plain: String,
    /// 竜を作れ, for the side that achieves it.
    can: String,
    /// 竜を作られ, for the other side.
    suffers: String,
}

impl Words {
    /// `verb` is in the three forms, in the order of the fields.
    fn new(english: impl Into<String>, object: &str, verb: [&str; 3]) -> Self {
        let [plain, can, suffers] = verb.map(|form| format!("{object}{form}"));
        Self { english: english.into(), plain, can, suffers }
    }
}

impl Achievement {
    /// On the scale of the concepts' weights.
    pub(crate) fn weight(&self) -> u32 {
        match &self.kind {
            Kind::Threatmate => 90,
            Kind::Material(gain) => 66 + 2 * gain.net.clamp(0, 10) as u32,
            Kind::BreaksRookFile => 64,
            Kind::StripsGuard(_) => 62,
            Kind::Promotion(PieceType::DRAGON) => 60,
            Kind::Promotion(_) => 56,
            Kind::DrivesKingOut => 48,
            Kind::MajorPiece { .. } => 46,
            Kind::Foothold => 42,
            Kind::Pawns => 36,
        }
    }

    /// Whether it can decide a game, as a pawn or a trade does not.
    pub(crate) fn is_grave(&self) -> bool {
        self.weight() >= MIN_GRAVE_WEIGHT
    }

    /// Whether `others`, from another line, hold about as much of the same.
    pub(crate) fn is_matched_by(&self, others: &[Self]) -> bool {
        others.iter().any(|other| match (&self.kind, &other.kind) {
            (Kind::Material(ours), Kind::Material(theirs)) => ours.net < theirs.net + MIN_NOTABLE,
            (Kind::MajorPiece { won: kind, .. }, Kind::Material(gain)) => {
                gain.won.iter().any(|won| won.demote() == *kind)
            }
            (Kind::StripsGuard(_), Kind::StripsGuard(_)) | (Kind::Pawns, Kind::Material(_)) => true,
            (ours, theirs) => ours == theirs,
        })
    }

    fn words(&self) -> Words {
        const MAKE: [&str; 3] = ["を作る", "を作れ", "を作られ"];
        match &self.kind {
            Kind::Threatmate => {
                Words::new("threaten mate", "詰めろ", ["をかける", "がかかり", "をかけられ"])
            }
            Kind::Material(gain) => Words {
                english: format!("win {}", gain.in_english()),
                plain: format!("{}を取る", super::gain::pieces_in_japanese(&gain.won)),
                can: format!("{}になり", gain.in_japanese('得')),
                suffers: format!("{}になり", gain.in_japanese('損')),
            },
            Kind::StripsGuard(kind) => Words::new(
                format!("take the {} that guards the king", EN.piece(*kind)),
                &format!("守りの{}", JA.piece(*kind)),
                ["をはがす", "をはがせ", "をはがされ"],
            ),
            Kind::Promotion(kind) => {
                Words::new(format!("make a {}", EN.piece(*kind)), JA.piece(*kind), MAKE)
            }
            Kind::BreaksRookFile => Words::new(
                "break through on the rook's file",
                "飛車先",
                ["を破る", "を破れ", "を破られ"],
            ),
            Kind::MajorPiece { won, given: Some(given) } => Words::new(
                format!("trade a {} for a {}", EN.piece(*given), EN.piece(*won)),
                &format!("{}交換", if won == given { JA.piece(*won) } else { "飛車角" }),
                ["をする", "になり", "になり"],
            ),
            Kind::MajorPiece { won: kind, given: None } => Words::new(
                format!("take a {} into hand", EN.piece(*kind)),
                JA.piece(*kind),
                ["を手に入れる", "が手に入り", "を渡すことになり"],
            ),
            Kind::Foothold => Words::new(
                format!("plant a pawn on {}, near the king", EN.square(self.square)),
                &format!("玉の近くの{}に拠点", JA.square(self.square)),
                MAKE,
            ),
            Kind::DrivesKingOut => Words::new(
                "drive the king out",
                "玉",
                ["を引きずり出す", "を引きずり出せ", "を引きずり出され"],
            ),
            Kind::Pawns => {
                Words::new("win a pawn for nothing", "歩", ["得をする", "得になり", "損になり"])
            }
        }
    }

    /// "make a dragon", 竜を作る.
    pub(crate) fn as_aim(&self) -> Text {
        let words = self.words();
        Text::new(words.english, words.plain)
    }
}

/// "make a dragon and win a gold", 竜を作れ、金得になります.
pub(crate) fn as_gains(achievements: &[Achievement]) -> Text {
    joined(achievements, |words| words.can)
}

/// The same English, and 竜を作られ、金損になります: as the other side sees it.
pub(crate) fn as_harms(achievements: &[Achievement]) -> Text {
    joined(achievements, |words| words.suffers)
}

fn joined(achievements: &[Achievement], japanese: fn(Words) -> String) -> Text {
    let (english, japanese): (Vec<_>, Vec<_>) = achievements
        .iter()
        .map(Achievement::words)
        .map(|words| (words.english.clone(), japanese(words)))
        .unzip();
    Text::new(english.join(" and "), japanese.join("、") + "ます")
}

/// The one or two of `achievements` that are worth telling, in the order in which they happen.
pub(crate) fn most_telling(mut achievements: Vec<Achievement>) -> Vec<Achievement> {
    achievements.sort_by_key(|achievement| std::cmp::Reverse(achievement.weight()));
    let mut rest = achievements.into_iter();
    let Some(first) = rest.next() else { return Vec::new() };
    let is_left_out = |other: &Achievement| match (&first.kind, &other.kind) {
        // The line that is quoted must end with the move that threatens mate.
        (Kind::Threatmate, _) => other.plies > first.plies,
        (Kind::Material(gain), Kind::StripsGuard(kind)) => gain.won.contains(kind),
        (Kind::BreaksRookFile, Kind::Promotion(_)) | (Kind::Promotion(_), Kind::Promotion(_)) => {
            true
        }
        _ => false,
    };
    let second = rest.find(|other| other.is_grave() && !is_left_out(other));
    let mut told = Vec::from_iter(second);
    told.insert(0, first);
    told.sort_by_key(|achievement| achievement.plies);
    told
}

/// `line`, up to the first move after its first by which `giver` throws a piece away. What the other
/// side gets from such a gift is no achievement, since nobody has to give it.
pub(crate) fn before_gift<'a>(position: &Position, line: &'a [Move], giver: Color) -> &'a [Move] {
    let mut position = position.clone();
    for (index, &mv) in line.iter().enumerate() {
        let is_taken = line.get(index + 1).is_some_and(|reply| reply.to_sq() == mv.to_sq());
        // A piece that would be lost anyway is not thrown away.
        let at_stake = origin(mv).map_or(0, |from| exchange_gain(&position, from, !giver));
        let is_choice = index > 0 && position.turn() == giver && !position.in_check();
        if is_choice && is_taken && immediate_gain(&position, mv) + at_stake <= -MIN_NOTABLE {
            return &line[..index];
        }
        position.play(mv);
    }
    line
}

/// Whether move `index` of `line`, past its first, neither takes back nor answers a check.
pub(crate) fn is_free_choice(position: &Position, line: &[Move], index: usize) -> bool {
    line[index].to_sq() != line[index - 1].to_sq()
        && !position.after_line(&line[..index]).in_check()
}

/// How many plies of `line` are near enough to be told: those before the second free choice of
/// `defender` after the first move. Past that, the line is only one of many.
pub(crate) fn forcing_plies(position: &Position, line: &[Move], defender: Color) -> usize {
    let first = if position.turn() == defender { 2 } else { 1 };
    let defences = (first..line.len()).step_by(2);
    defences.filter(|&index| is_free_choice(position, line, index)).nth(1).unwrap_or(line.len())
}

/// Everything that the boards show `side` to achieve along `line`.
pub(crate) fn along(position: &Position, line: &[Move], side: Color) -> Vec<Achievement> {
    let line = before_gift(position, line, !side);
    let at = |kind, plies: usize| Achievement { kind, plies, square: line[plies - 1].to_sq() };
    let mut found = Vec::new();
    if let Some(gain) = MaterialGain::along(position, line, side) {
        let plies = gain.plies;
        // The exchange may end with the other side's capture, somewhere else.
        let taken = |index: usize| {
            let before = position.after_line(&line[..index]);
            if before.turn() == side { before.captured_by(line[index]).map(worth) } else { None }
        };
        let greatest = (0..plies).max_by_key(|&index| taken(index)).unwrap_or(0);
        let square = line[greatest].to_sq();
        found.push(Achievement { kind: Kind::Material(gain), plies, square });
    } else if let Some(plies) = wins_pawns(position, line, side) {
        found.push(at(Kind::Pawns, plies));
    }
    let end = position.after_line(line);
    let mut before = position.clone();
    let mut king_steps = 0;
    for (index, &mv) in line.iter().enumerate().take(MAX_PLIES) {
        if before.turn() == side {
            let step = Step { before: &before, mv, later: &line[index + 1..], end: &end };
            let kinds = [step.promotion(), step.capture(position), step.foothold()];
            found.extend(kinds.into_iter().flatten().map(|kind| at(kind, index + 1)));
        } else if before.in_check() && before.mover_of(mv) == PieceType::KING {
            king_steps += 1;
            let rank = |square| coordinates(square, !side).1;
            let has_risen =
                position.king(!side).is_some_and(|home| rank(mv.to_sq()) + 2 <= rank(home));
            if king_steps >= 2 && has_risen {
                found.push(at(Kind::DrivesKingOut, index + 1));
            }
        }
        before.play(mv);
    }
    let mut distinct: Vec<Achievement> = Vec::new();
    for achievement in found {
        if !achievement.is_matched_by(&distinct) {
            distinct.push(achievement);
        }
    }
    distinct
}

/// The length of the line up to `side`'s last capture, if only pawns are captured, and it gets more.
fn wins_pawns(position: &Position, line: &[Move], side: Color) -> Option<usize> {
    let mut position = position.clone();
    let (mut net, mut plies) = (0, 0);
    for (index, &mv) in line.iter().enumerate() {
        match position.captured_by(mv) {
            Some(PieceType::PAWN) if position.turn() == side => {
                net += 1;
                plies = index + 1;
            }
            Some(PieceType::PAWN) => net -= 1,
            Some(_) => return None,
            None => {}
        }
        position.play(mv);
    }
    (net > 0 && plies < line.len().min(MAX_PLIES)).then_some(plies)
}

/// One move of the side that achieves something.
struct Step<'a> {
    before: &'a Position,
    mv: Move,
    /// The rest of the line, and where it ends.
    later: &'a [Move],
    end: &'a Position,
}

impl Step<'_> {
    /// Whether the piece is neither captured by the reply nor, where the line ends, about to be.
    fn survives(&self) -> bool {
        match self.later.first() {
            Some(reply) => reply.to_sq() != self.mv.to_sq(),
            None => exchange_gain(self.end, self.mv.to_sq(), !self.before.turn()) == 0,
        }
    }

    fn distance_to_king(&self) -> Option<i8> {
        Some(self.before.king(!self.before.turn())?.distance(self.mv.to_sq()))
    }

    fn promotion(&self) -> Option<Kind> {
        if !self.mv.is_promotion() || !self.survives() {
            return None;
        }
        let (side, to) = (self.before.turn(), self.mv.to_sq());
        let has_rook_behind = self.before.pieces().any(|(square, piece)| {
            piece == shogi::Piece::from_parts(side, PieceType::ROOK)
                && square.file() == to.file()
                && coordinates(square, side).1 > coordinates(to, side).1
        });
        match self.before.mover_of(self.mv) {
            PieceType::ROOK => Some(Kind::Promotion(PieceType::DRAGON)),
            PieceType::BISHOP => Some(Kind::Promotion(PieceType::HORSE)),
            PieceType::PAWN | PieceType::SILVER
                if has_rook_behind && coordinates(to, side).1 == 3 =>
            {
                Some(Kind::BreaksRookFile)
            }
            PieceType::PAWN => Some(Kind::Promotion(PieceType::PRO_PAWN)),
            _ => None,
        }
    }

    /// `start` is where the line begins.
    fn capture(&self, start: &Position) -> Option<Kind> {
        let (side, captured) = (self.before.turn(), self.before.captured_by(self.mv)?);
        let kind = captured.demote();
        match captured {
            PieceType::GOLD | PieceType::SILVER if self.distance_to_king()? <= NEAR_KING => {
                (guard_count(self.end, !side) < guard_count(start, !side))
                    .then_some(Kind::StripsGuard(captured))
            }
            _ if worth(kind) >= worth(PieceType::BISHOP) && start.in_hand(side, kind) == 0 => {
                let is_given =
                    |&kind: &PieceType| self.end.in_hand(!side, kind) > start.in_hand(!side, kind);
                let given = [PieceType::ROOK, PieceType::BISHOP].into_iter().find(is_given);
                Some(Kind::MajorPiece { won: kind, given })
            }
            _ => None,
        }
    }

    fn foothold(&self) -> Option<Kind> {
        let (side, to) = (self.before.turn(), self.mv.to_sq());
        let pawn = Some(shogi::Piece::from_parts(side, PieceType::PAWN));
        let stays = self.later.len() >= 2
            && self.later.iter().all(|mv| mv.to_sq() != to)
            && self.end.piece_on(to) == pawn
            && exchange_gain(&self.before.after(self.mv), to, !side) == 0;
        (stays && coordinates(to, side).1 <= 4 && self.distance_to_king()? <= NEAR_KING)
            .then_some(Kind::Foothold)
    }
}

fn guard_count(position: &Position, color: Color) -> usize {
    let Some(king) = position.king(color) else { return 0 };
    let guards = position.pieces().filter(|(square, piece)| {
        piece.color() == color
            && matches!(piece.piece_type(), PieceType::GOLD | PieceType::SILVER)
            && square.distance(king) <= NEAR_KING
    });
    guards.count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn harms(sfen: &str, line: &str) -> Option<String> {
        let position = Position::parse(sfen).unwrap();
        let moves: Vec<Move> = line.split(' ').map(|mv| Move::from_usi(mv).unwrap()).collect();
        Position::parse(&format!("{sfen} moves {line}")).unwrap();
        let told = most_telling(along(&position, &moves, Color::Black));
        (!told.is_empty()).then(|| as_harms(&told).japanese)
    }

    #[test]
    fn a_line_is_forcing_until_the_second_free_reply() {
        let plies = |line: &str| {
            let moves: Vec<Move> = line.split(' ').map(|mv| Move::from_usi(mv).unwrap()).collect();
            forcing_plies(&Position::start(), &moves, Color::White)
        };
        assert_eq!(plies("7g7f 3c3d 2g2f 8c8d 2f2e"), 3);
        assert_eq!(plies("7g7f 3c3d 8h2b+ 3a2b B*4e"), 5);
    }

    #[test]
    fn material_is_marked_where_it_is_won() {
        let position = Position::parse("k7l/9/9/4r4/4G4/9/9/9/K7L b - 1").unwrap();
        let line = ["5e5d", "1a1i+", "9i9h"].map(|mv| Move::from_usi(mv).unwrap());
        let gain = &along(&position, &line, Color::Black)[0];
        assert_eq!((gain.plies, gain.square), (2, line[0].to_sq()));
    }

    #[test]
    fn each_achievement_is_seen_and_told() {
        for (sfen, line, expected) in [
            ("k8/9/7s1/9/9/9/9/7R1/K8 b - 1", "2h2c+ 9a9b", Some("銀損になり、龍を作られます")),
            ("k8/9/9/7P1/9/9/9/7R1/K8 b - 1", "2d2c+ 9a9b", Some("飛車先を破られます")),
            ("k8/7g1/9/7P1/9/9/9/7R1/K8 b - 1", "2d2c+ 2b2c", None),
            ("8k/7g1/9/9/4B4/9/9/9/K8 b - 1", "5e2b+ 1a2b", Some("守りの金をはがされます")),
            (
                "8k/9/9/9/9/9/9/9/K8 b P 1",
                "P*2c 1a2a 9i9h",
                Some("玉の近くの２三に拠点を作られます"),
            ),
            ("8k/9/9/9/p8/P8/9/9/K8 b - 1", "9f9e 1a2a", Some("歩損になります")),
            // White need not drop the gold where it is taken.
            ("8k/9/9/9/9/4P4/9/9/K8 b g 1", "9i9h G*5e 5f5e 1a2a", None),
        ] {
            assert_eq!(harms(sfen, line).as_deref(), expected, "{sfen} {line}");
        }
    }
}
