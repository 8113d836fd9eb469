//! The `completions` command.

use super::{Context, Failure, Run};

#[derive(Debug, clap::Args)]
pub(crate) struct Completions {
    /// The shell that will read the script
    shell: clap_complete::Shell,
}

impl Run for Completions {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        let mut grammar = cx.grammar();
        let name = grammar.get_name().to_owned();
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut grammar, name, &mut script);
        let script = String::from_utf8_lossy(&script);
        cx.answer(serde_json::json!({ "script": script }), || &script)
    }
}
