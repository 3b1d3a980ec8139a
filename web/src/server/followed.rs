//! The position that a GUI is analysing, with what its search has found.

use extensions::analysis::Assessment;
use parking_lot::Mutex;
use shogi::Position;

#[derive(Default)]
pub(super) struct Followed(Mutex<Option<Latest>>);

struct Latest {
    /// Counts the GUI's positions.
    serial: u64,
    position: Position,
    assessment: Option<Assessment>,
}

fn is_same(a: &Position, b: &Position) -> bool {
    a.key() == b.key() && a.moves().eq(b.moves())
}

impl Followed {
    pub(super) fn set(&self, position: &Position, assessment: Option<Assessment>) {
        let mut followed = self.0.lock();
        match &mut *followed {
            Some(latest) if is_same(&latest.position, position) => latest.assessment = assessment,
            earlier => {
                let serial = earlier.as_ref().map_or(1, |earlier| earlier.serial + 1);
                *earlier = Some(Latest { serial, position: position.clone(), assessment });
            }
        }
    }

    pub(super) fn serial(&self) -> Option<u64> {
        self.0.lock().as_ref().map(|latest| latest.serial)
    }

    pub(super) fn position(&self) -> Option<Position> {
        self.0.lock().as_ref().map(|latest| latest.position.clone())
    }

    /// What the GUI's search says of `position`, if that is the one that it has.
    pub(super) fn assessment_of(&self, position: &Position) -> Option<Assessment> {
        self.0
            .lock()
            .as_ref()
            .filter(|latest| is_same(&latest.position, position))?
            .assessment
            .clone()
    }
}
