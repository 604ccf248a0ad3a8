//! Running the program in a folder of its own.

use std::fs;
use std::process::{Command, Output};

use rushlight::Picture;
use tempfile::TempDir;

use super::pixels::pixels;

pub const BALL: &str = "RENDER 24 16\nLIGHT\nLOC 2 -4 5\nPRIMITIVE\nRADIUS 2\n";

/// A working folder that starts with the scenes `ball.rt`, `typo.rt` and `wrong.rt`.
pub struct Folder(pub TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("ball.rt", BALL);
        folder.write("typo.rt", &BALL.replace("RADIUS", "RADUIS"));
        folder.write("wrong.rt", &BALL.replace("RADIUS 2", "RADIUS two"));
        folder
    }

    pub fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn pixels(&self, name: &str) -> Vec<[u8; 4]> {
        pixels(&Picture::open(self.path(name)).unwrap())
    }

    pub fn new_files(&self) -> Vec<String> {
        let names =
            self.0.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names.filter(|name| !name.ends_with(".rt")).collect()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rushlight"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}: {}", text(&output.stderr));
        output
    }
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}
