//! Choosing the next leaf by PUCT.

use nn::Exploration;

use crate::Settings;
use crate::node::Node;
use crate::tree::{Path, Tree};

/// With several lines wanted, each gets at least the best one's visits divided by this.
const LINE_SHARE: u64 = 4;

pub(crate) enum Selection {
    /// A leaf, now claimed. End the playout with [`Tree::record`].
    Leaf(Path),
    /// A leaf that another playout has claimed. Its virtual loss steers later ones elsewhere
    /// until [`Tree::release`].
    Collision(Path),
}

impl Node {
    /// The child to visit, which is created if it is new. `virtual_loss` is the share of a loss
    /// that each pending playout counts as.
    fn choose(
        &mut self,
        constants: &Exploration,
        virtual_loss: f32,
        allowed: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let total = (self.visits + u64::from(self.pending)) as f32;
        let weight = (constants.init + ((total + constants.base + 1.0) / constants.base).ln())
            * total.max(1.0).sqrt();
        let explored: f32 =
            self.children.iter().filter(|child| child.visits > 0).map(|child| child.prior).sum();
        let first_play =
            (1.0 - self.mean().unwrap_or(0.5) - constants.first_play_reduction * explored.sqrt())
                .max(0.0);

        let (mut best, mut top) = (None, f32::MIN);
        for (index, child) in self.children.iter().enumerate() {
            let (visits, pending) = (child.visits as f32, child.pending as f32);
            let mean = if child.visits == 0 { first_play } else { child.value };
            let value = mean * (1.0 - virtual_loss * pending / (visits + pending).max(1.0));
            let score = value + weight * child.prior / (1.0 + visits + pending);
            if score > top && child.proof.is_none() && allowed(index) {
                (best, top) = (Some(index), score);
            }
        }
        if let Some(edge) = self.next_edge().filter(|edge| first_play + weight * edge.prior() > top)
        {
            best = Some(self.children.len());
            self.add_child(edge);
        }
        best
    }
}

impl Tree {
    /// One of the best `lines` moves that has had too few visits to be judged.
    fn neglected(&self, lines: usize) -> Option<usize> {
        let mut open: Vec<(usize, &Node)> =
            self.candidates().filter(|(_, child)| child.proof.is_none()).collect();
        let most = open.iter().map(|(_, child)| child.visits).max()?;
        open.sort_by(|a, b| b.1.lower_bound().total_cmp(&a.1.lower_bound()));
        let is_short = |child: &Node| (child.visits + u64::from(child.pending)) * LINE_SHARE < most;
        open.into_iter().take(lines).find(|(_, child)| is_short(child)).map(|(index, _)| index)
    }

    /// Walks down to a leaf, adding a virtual loss. `None` if every move at the root is proved.
    pub(crate) fn select(&mut self, settings: &Settings, virtual_loss: f32) -> Option<Selection> {
        let neglected =
            (settings.multi_pv > 1).then(|| self.neglected(settings.multi_pv)).flatten();
        let mut index = neglected.or_else(|| {
            self.root.choose(&settings.search.root, virtual_loss, |index| self.allowed[index])
        })?;
        let (mut node, mut path) = (&mut self.root, Path::new());
        node.pending += 1;
        loop {
            node = &mut node.children[index];
            path.push((index as u16, node.mv));
            if node.edges.is_none() {
                node.pending += 1;
                let taken = std::mem::replace(&mut node.claimed, true);
                return Some(if taken {
                    Selection::Collision(path)
                } else {
                    Selection::Leaf(path)
                });
            }
            index = node
                .choose(&settings.search.inner, virtual_loss, |_| true)
                .expect("an unproved node has an unproved move");
            node.pending += 1;
        }
    }
}
