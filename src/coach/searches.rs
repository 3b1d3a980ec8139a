//! The searches of a run, of which only those that are not in the store are made.

use std::path::Path;

use anyhow::Result;
use extensions::Language;
use extensions::analysis::{Analyst, Network, Request};
use extensions::coach::{
    AnalysedGame, DEFAULT_DRILL_PLAYOUTS, DEFAULT_PLAYOUTS, Drill, DrillSource, Report,
};
use parking_lot::Mutex;
use shogi::record::Record;

use super::store::Store;
use crate::analysts::Setup;
use crate::flags::{JudgeArgs, OptionArgs};
use crate::stamp::{assignments, stamp};
use crate::{console, interrupt};

pub struct Searches {
    analysts: Vec<Box<dyn Analyst>>,
    network: Network,
    playouts: u64,
    drill_playouts: u64,
    store: Store,
}

impl Searches {
    pub fn start(options: &OptionArgs, judge: &JudgeArgs) -> Result<Self> {
        let setup = Setup::load(&options.on_every_core()?)?;
        let analysts = setup.analysts(judge)?;
        interrupt::watch()?;
        let playouts = judge.playouts(&*analysts[0], DEFAULT_PLAYOUTS);
        let model = setup.model.model();
        let files = [model.path(), judge.engine.as_deref()]
            .map(|path| stamp(path.unwrap_or(Path::new(""))));
        let given = [&options.options, &judge.engine_option].map(|it| assignments(it));
        let search = format!(
            "{:?}",
            (&model.profile().name, &judge.engine, files, given, playouts, judge.nodes.is_some())
        );
        Ok(Self {
            drill_playouts: playouts * (DEFAULT_DRILL_PLAYOUTS / DEFAULT_PLAYOUTS),
            playouts,
            network: setup.network(),
            analysts,
            store: Store::new(search)?,
        })
    }

    /// Whose scores these are.
    pub fn judge(&self) -> String {
        self.analysts[0].name()
    }

    pub fn analyse(&mut self, record: &Record) -> Result<AnalysedGame> {
        let moves: Vec<String> = record.moves().iter().map(|mv| mv.to_usi()).collect();
        let rules = (record.declaration_rule(), record.has_handicap_sides());
        let subject = format!("game {} {} {rules:?}", record.start().sfen(), moves.join(" "));
        if let Some(known) =
            self.store.get(&subject).filter(|known: &AnalysedGame| known.fits(record))
        {
            return Ok(known);
        }
        let analysed = AnalysedGame::new(
            &mut self.analysts,
            record,
            Request::new(self.playouts, interrupt::control()),
        )?;
        self.store.put(&subject, &analysed)?;
        Ok(analysed)
    }

    /// Gives each of `reports` up to `count` drills.
    pub fn add_drills(
        &mut self,
        reports: &mut [Report],
        count: usize,
        language: Language,
    ) -> Result<()> {
        let Self { analysts, network, store, .. } = self;
        let subject = |source: &DrillSource| format!("drill {} {language:?}", source.identity());
        let stored = |source: &DrillSource| store.get::<Option<Drill>>(&subject(source));
        let sources: Vec<Vec<DrillSource>> =
            reports.iter().map(|it| it.drill_sources(count)).collect();
        let missing: Vec<&DrillSource> =
            sources.iter().flatten().filter(|it| stored(it).is_none()).collect();

        let (bar, failure) = (
            console::progress_bar(missing.len(), language.pick("Drills", "練習問題")),
            Mutex::new(None),
        );
        let keep = |source: &DrillSource, drill: Option<Drill>| {
            if let Err(error) = store.put(&subject(source), &drill) {
                *failure.lock() = Some(error);
            }
            bar.inc(1);
        };
        let request = Request::new(self.drill_playouts, interrupt::control());
        DrillSource::check_all(&missing, (analysts, network), language, request, &keep)?;
        failure.into_inner().map_or(Ok(()), Err)?;
        for (report, sources) in reports.iter_mut().zip(&sources) {
            for (source, drill) in sources.iter().filter_map(|it| Some((it, stored(it)??))) {
                report.add_drill(source, drill);
            }
        }
        Ok(())
    }
}
