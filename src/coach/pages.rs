//! The files of a run: each player's page and drills, and a club's roster.

use std::path::{Path, PathBuf};

use anyhow::Result;
use extensions::Language;
use extensions::coach::Report;
use extensions::document::{Block, Document};
use shogi::record::{Record, kif_extension};

use crate::namer::{Namer, safe_name};
use crate::{data_folder, seal, writing};

const ROSTER_SUBJECT: &str = "roster";
const DRILL_SUBJECT: &str = "drill";

pub struct Pages<'a> {
    pub folder: &'a Path,
    pub namer: Namer,
    pub language: Language,
}

/// The drills' KIF files in `folder` that are as we wrote them.
fn our_drills(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths
        .filter(|path| matches!(seal::examine(path, DRILL_SUBJECT), seal::Found::Ours(_)))
        .collect()
}

impl Pages<'_> {
    /// Writes a page under `name`, or under a like name if another's file is there.
    fn write_page(
        &mut self,
        name: &str,
        subject: &str,
        title: &str,
        document: &Document,
    ) -> Result<PathBuf> {
        let [path] = self
            .namer
            .claim(self.folder, name, [".coach.html"], |path| seal::may_replace(path, subject));
        let page = web::document_page(document, title, self.language);
        writing::write(&path, seal::apply(page.as_bytes(), subject, seal::HTML))?;
        Ok(path)
    }

    /// One KIF for each drill, in place of those of an earlier run. An edited one stays.
    fn write_drills(&mut self, report: &Report, folder: &Path) -> Result<()> {
        our_drills(folder).iter().try_for_each(std::fs::remove_file)?;
        for (number, record) in (1..).zip(report.drills().filter_map(|drill| drill.to_record())) {
            let kif = record.to_kif();
            let ending = format!(".drill.{}", kif_extension(&kif));
            let [path] =
                self.namer.claim(folder, &format!("{number:02}"), [&ending], |path| !path.exists());
            writing::write(&path, seal::apply(&kif, DRILL_SUBJECT, seal::KIF))?;
        }
        Ok(())
    }

    /// Writes the page and the drills' KIF, and gives the drills to the live board. Returns the page's path.
    pub fn write_player(&mut self, report: &Report, judge: &str) -> Result<PathBuf> {
        let name = report.pupil().name();
        let subject = seal::fingerprint(Record::identity_of(name));
        let (title, document) =
            (report.title(self.language), report.to_document(judge, self.language));
        let path = self.write_page(&safe_name(name), &subject, &title, &document)?;
        if report.drills().next().is_some() {
            self.write_drills(report, &path.with_extension("").with_extension("drills"))?;
            let (relative, content) = web::drill_set_file(&subject, name, &report.questions());
            writing::write(&data_folder::path()?.join(relative), content)?;
        }
        Ok(path)
    }

    /// `players` have their pages' paths.
    pub fn write_roster(
        &mut self,
        players: &[(&Report, PathBuf)],
        doubts: &[String],
    ) -> Result<PathBuf> {
        let language = self.language;
        let row = |(report, page): &(&Report, PathBuf)| {
            let file = page.file_name().unwrap_or_default().to_string_lossy();
            (Block::link(report.pupil().name().into(), &file), report.roster_row(language).into())
        };
        let head = [language.pick("Name", "名前")].into_iter().chain(Report::roster_head(language));
        let mut blocks = vec![Block::LinkedTable {
            head: head.map(String::from).collect(),
            rows: players.iter().map(row).collect(),
        }];
        if !doubts.is_empty() {
            blocks
                .push(Block::Heading(language.pick("Names to check", "確かめてほしい名前").into()));
            blocks.extend(doubts.iter().cloned().map(Block::Text));
            let remedy = "If that is wrong, change the names in the records. The games are not searched again.";
            blocks.push(Block::Text(language.pick(remedy, "違っていたら、棋譜の対局者名を直してください。解析はやり直しになりません。").into()));
        }
        self.write_page(
            "roster",
            ROSTER_SUBJECT,
            language.pick("Roster", "名簿"),
            &Document(blocks),
        )
    }
}
