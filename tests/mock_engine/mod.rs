//! An outside engine that is a shell script, in a folder of its own.
#![allow(dead_code, reason = "each test program uses a part of it")]

pub struct MockEngine(tempfile::TempDir);

impl MockEngine {
    pub fn new(script: &str) -> Self {
        let engine = Self(tempfile::tempdir().unwrap());
        let source = engine.0.path().join("script");
        std::fs::write(&source, format!("#!/bin/sh\n{script}\n")).unwrap();
        // A file that this process wrote may still be open in another test's child, and would not run.
        let install = std::process::Command::new("install").arg(source).arg(engine.path()).status();
        assert!(install.unwrap().success());
        engine
    }

    pub fn path(&self) -> String {
        self.0.path().join("judge").display().to_string()
    }

    /// A file that the script has written.
    pub fn file(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn touch(&self, name: &str) {
        std::fs::write(self.0.path().join(name), "").unwrap();
    }
}
