//! The ten levels. Games have set them about equally far apart: see docs/benchmarks.md.

/// A strength to practise against, from 1, a beginner, to 10.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u8);

/// How well a level sees, chooses and reads.
#[derive(Debug, Clone, Copy)]
pub(super) struct Skill {
    /// It overlooks a thing if any of so many amateurs would.
    pub carelessness: f32,
    /// 1 chooses as amateurs do. More is more erratic.
    pub temperature: f32,
    /// How many natural moves it compares.
    pub candidates: usize,
    /// The playouts with which it compares them.
    pub playouts: u64,
    /// It always sees a mate this long, and longer ones only by luck.
    pub mate_plies: u16,
}

const fn skill(
    carelessness: f32,
    temperature: f32,
    candidates: usize,
    playouts: u64,
    mate_plies: u16,
) -> Skill {
    Skill { carelessness, temperature, candidates, playouts, mate_plies }
}

const SKILLS: [Skill; 10] = [
    skill(200.0, 1.8, 1, 0, 1),
    skill(70.0, 1.5, 1, 0, 1),
    skill(22.0, 1.3, 1, 0, 1),
    skill(8.0, 1.2, 1, 0, 3),
    skill(2.5, 1.07, 1, 0, 3),
    skill(1.0, 0.85, 1, 0, 3),
    skill(0.8, 0.62, 1, 0, 5),
    skill(0.7, 0.8, 2, 6, 5),
    skill(0.5, 0.8, 3, 10, 7),
    skill(0.3, 0.9, 4, 20, 9),
];

impl Level {
    /// `None` unless `number` is from 1 to 10.
    pub fn new(number: u32) -> Option<Self> {
        (1..=SKILLS.len() as u32).contains(&number).then_some(Self(number as u8))
    }

    /// From 1 to 10.
    pub fn number(self) -> u32 {
        self.0.into()
    }

    pub(super) fn skill(self) -> Skill {
        SKILLS[usize::from(self.0) - 1]
    }
}
