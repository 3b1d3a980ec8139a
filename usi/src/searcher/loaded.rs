//! A loaded model, with the players and the commentator that use it.

use engine::{Level, LevelPlayer, Limits, LoadedModel, Opening, Player, PlayerError, Report};

use super::job::GoJob;
use crate::Options;
use crate::commentary::{Commentator, Stage};
use crate::info::InfoFormatter;
use crate::output::Output;

pub(super) struct Loaded {
    pub(super) model: LoadedModel,
    /// At full strength.
    player: Box<dyn Player>,
    /// Plays games in its place, if `Level` is set.
    weak_player: Option<((Level, Opening), Box<dyn Player>)>,
    pub(super) commentator: Option<Commentator>,
    /// The latest options, with the model's suggestions.
    pub(super) options: Options,
}

impl Loaded {
    pub(super) fn new(options: &Options, output: &Output) -> Result<Self, nn::Error> {
        let model = LoadedModel::load(&options.load_settings())?;
        let options = options.for_model(&model)?;
        output.message(&model.description());
        let player = Box::new(model.engine(options.search_settings(model.model().profile())));
        Ok(Self { model, player, weak_player: None, commentator: None, options })
    }

    pub(super) fn configure(&mut self, options: &Options) -> Result<(), nn::Error> {
        self.options = options.for_model(&self.model)?;
        let settings = self.options.search_settings(self.model.model().profile());
        self.commentator.take_if(|commentator| commentator.options != self.options);
        if self.commentator.is_none() {
            self.commentator = Commentator::new(&self.model, &self.options, &settings);
        }
        let wanted = self.options.level().map(|level| (level, self.options.level_opening));
        self.weak_player.take_if(|(made_for, _)| Some(*made_for) != wanted);
        if let (None, Some((level, opening))) = (&self.weak_player, wanted) {
            self.weak_player =
                Some(((level, opening), Box::new(LevelPlayer::new(level, opening)?)));
        }
        self.players().for_each(|player| player.configure(settings.clone()));
        Ok(())
    }

    fn players(&mut self) -> impl Iterator<Item = &mut Box<dyn Player>> {
        [&mut self.player].into_iter().chain(self.weak_player.as_mut().map(|(_, player)| player))
    }

    pub(super) fn new_game(&mut self) {
        self.players().for_each(|player| player.new_game());
    }

    /// The player's search, with its `info` lines and its explanations.
    pub(super) fn think(
        &mut self,
        job: &GoJob,
        stage: &Stage,
        limits: &Limits,
        info: &mut InfoFormatter,
        output: &Output,
    ) -> Result<Report, PlayerError> {
        let (GoJob { go, control, .. }, position) = (job, stage.position());
        if go.infinite
            && let Some(commentator) = &mut self.commentator
        {
            let mut show =
                |report: &Report| stage.show(info.lines(report), Some(report.clone().into()));
            let report = commentator.beside(stage, || {
                let report = self.player.think(position, limits, control, &mut show)?;
                if job.is_held() {
                    show(&report);
                    stage.search_is_idle();
                    job.wait_until_released();
                }
                Ok::<_, PlayerError>(report)
            })?;
            stage.settle_on(Some(report.clone().into()));
            commentator.finish(stage, true);
            stage.close();
            return Ok(report);
        }
        let weak_player = self.weak_player.as_mut().filter(|_| job.is_for_level());
        let is_weak = weak_player.is_some();
        let player = weak_player.map_or(&mut self.player, |(_, player)| player);
        let report = player.think(position, limits, control, &mut |report| {
            output.send(&info.lines(report));
            stage.tell_spectator(Some(&report.clone().into()));
        })?;
        if !is_weak {
            stage.tell_spectator(Some(&report.clone().into()));
        }
        // While it ponders, nobody knows how much time there will be.
        let time = control.spare_time(position.move_number());
        let may_explain = !control.is_stopped() && time.map_or(!go.ponder, |time| !time.is_zero());
        if may_explain && let Some(commentator) = &mut self.commentator {
            let search = (!is_weak).then_some(&report);
            commentator.explain_to_host(position, search, time, control, output);
        }
        Ok(report)
    }
}
