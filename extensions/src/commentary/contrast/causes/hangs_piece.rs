//! ただ捨て: the piece that has moved is captured, and cannot be taken back.

#[cfg(test)]
use super::cause::Example;
use super::cause::{Cause, FoundCause};
use crate::commentary::contrast::mistake::Mistake;
use crate::concepts::material::{attackers, is_notable};
use crate::language::{EN, JA};

pub(super) const CAUSE: Cause = Cause {
    name: "hangs_piece",
    weight: 90,
    needs_harm: true,
    find,
    #[cfg(test)]
    examples: &[
        Example {
            position: "startpos moves 7g7f 3c3d",
            played: "8h4d 2b4d",
            best: "2g2f",
            threatened: "",
            says: Some(("puts the bishop where it can simply be taken", "角をただで取られます")),
        },
        Example {
            position: "startpos moves 7g7f 8c8d",
            played: "8h3c+ 2b3c",
            best: "2g2f",
            threatened: "",
            says: Some(("gives up the bishop for a pawn", "歩を取る代わりに角を取られます")),
        },
        Example {
            position: "startpos moves 7g7f 3c3d",
            played: "8h2b+ 3a2b",
            best: "2g2f",
            threatened: "",
            says: None,
        },
    ],
};

fn find(mistake: &Mistake) -> Option<FoundCause> {
    let (mv, piece) = (mistake.mv(), mistake.position.mover_of(mistake.mv()));
    let captured = mistake.position.captured_by(mv);
    if !mistake.is_taken() || !is_notable(piece) || captured.is_some_and(is_notable) {
        return None;
    }
    let taken = mistake.after().after(mistake.reply()?);
    if attackers(&taken, mv.to_sq(), mistake.mover(), taken.occupied()).next().is_some() {
        return None;
    }
    let (english, japanese) = (EN.piece(piece), JA.piece(piece));
    Some(match captured {
        Some(pawn) => FoundCause::new(
            format!("gives up the {english} for a {}", EN.piece(pawn)),
            format!("{}を取る代わりに{japanese}を取られます", JA.piece(pawn)),
            &[],
        ),
        None => FoundCause::new(
            format!("puts the {english} where it can simply be taken"),
            format!("{japanese}をただで取られます"),
            &[],
        ),
    })
}
