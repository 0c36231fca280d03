//! Running the real binary in a scratch folder.
#![allow(dead_code)]

use serde_json::Value;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

pub const MCP_DESC: &str = env!("CARGO_BIN_EXE_mcp-desc");
pub const TOOLS: &str = include_str!("../../../demo/tools.json");

pub struct Folder(pub tempfile::TempDir);

#[derive(Debug, PartialEq)]
pub struct Run {
    pub status: i32,
    pub bytes: Vec<u8>,
    pub out: String,
    pub errors: String,
}

impl Folder {
    /// A folder that holds `tools.json`.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("tools.json", TOOLS);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(MCP_DESC);
        command
            .args(arguments.split(' '))
            .current_dir(self.0.path())
            .env_remove("MCP_DESC_SOCKET")
            .env_remove("MCP_DESC_LOG");
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.pipe(arguments, b"")
    }

    pub fn pipe(&self, arguments: &str, input: &[u8]) -> Run {
        finish(&mut self.command(arguments), input)
    }
}

pub struct Daemon(pub Child);

impl Daemon {
    pub fn start(folder: &Folder, more: &str) -> Self {
        let mut child = folder
            .command(&format!("daemon --socket socket --data-dir data{more}"))
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let said = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        assert!(said.contains("listening"), "{said}");
        Self(child)
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn finish(command: &mut Command, input: &[u8]) -> Run {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Run {
        status: output.status.code().unwrap(),
        out: text(&output.stdout),
        errors: text(&output.stderr),
        bytes: output.stdout,
    }
}

impl Run {
    pub fn rows(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Exit 2, no output, and one line that holds `words`.
    #[track_caller]
    pub fn assert_error(&self, words: &str) {
        assert!(
            self.status == 2 && self.out.is_empty() && self.errors.lines().count() == 1 && self.errors.contains(words),
            "{self:?}"
        );
    }
}
