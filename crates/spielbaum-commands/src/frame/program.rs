//! From the arguments of the process to its exit status.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use clap::{ArgMatches, Args, Command, FromArgMatches, Subcommand};

use super::context::Flags;
use super::{Context, Failure};

/// A parsed command.
pub(crate) trait Run {
    /// Does the work and prints the answer through `cx`.
    fn run(self, cx: &Context) -> Result<(), Failure>;
}

/// A binary whose commands all take the global flags.
#[derive(Debug)]
pub(crate) struct Program {
    command: Command,
    is_silent: bool,
}

impl Program {
    pub(crate) fn new(name: impl Into<String>, about: impl Into<String>) -> Self {
        Self { command: Command::new(name.into()).about(about.into()), is_silent: false }
    }

    /// A user's program, named after its file.
    pub(crate) fn own(about: &str) -> Self {
        let path = PathBuf::from(std::env::args_os().next().unwrap_or_default());
        Self::new(path.file_stem().map_or("game".into(), |stem| stem.to_string_lossy()), about)
    }

    pub(crate) fn version(self, version: &'static str) -> Self {
        Self { command: self.command.version(version), ..self }
    }

    /// Leaves help and bad arguments to another process, which has the same ones.
    pub(crate) fn silent(self, is_silent: bool) -> Self {
        Self { is_silent, ..self }
    }

    fn grammar<C: Subcommand>(self) -> Command {
        let about = self.command.get_about().cloned().unwrap_or_default();
        let grammar = Flags::augment_args(C::augment_subcommands(self.command));
        lenient(grammar)
            .about(about)
            .long_about(None)
            .subcommand_required(true)
            .arg_required_else_help(true)
    }

    /// The command that `args` give, with a context that prints nothing.
    #[cfg(test)]
    pub(crate) fn parsed<C: Subcommand>(self, args: &[&str]) -> (C, Context) {
        let grammar = self.grammar::<C>();
        let args = ["test", "--quiet"].iter().chain(args).map(OsString::from).collect();
        let matches = parse(&grammar, args).unwrap();
        let cx = Context::new(Flags::from_arg_matches(&matches).unwrap(), grammar);
        cx.console(|console| console.divert(Box::new(std::io::sink()))).unwrap();
        (C::from_arg_matches(&matches).unwrap(), cx)
    }

    /// Parses the arguments of this process as one of the commands `C`, and runs it.
    pub(crate) fn launch<C: Subcommand + Run>(self) -> ExitCode {
        self.launch_with(C::run)
    }

    /// The same for commands that need more than the context, which `run` supplies.
    pub(crate) fn launch_with<C: Subcommand>(
        self,
        run: impl FnOnce(C, &Context) -> Result<(), Failure>,
    ) -> ExitCode {
        let (is_silent, grammar) = (self.is_silent, self.grammar::<C>());
        let parsed = parse(&grammar, std::env::args_os().collect()).and_then(|matches| {
            Ok((Flags::from_arg_matches(&matches)?, C::from_arg_matches(&matches)?))
        });
        match parsed {
            Ok((flags, command)) => {
                let cx = Context::new(flags, grammar);
                let outcome = run(command, &cx);
                ExitCode::from(cx.finish(outcome))
            }
            Err(_) if is_silent => ExitCode::SUCCESS,
            Err(error) => {
                // If even this cannot be printed, the status is all that is left to give.
                let _ = error.print();
                ExitCode::from(if error.use_stderr() { 2 } else { 0 })
            }
        }
    }
}

/// Ignores the case of names, and lets negative numbers through to the code that can say what is
/// wrong with them.
fn lenient(command: Command) -> Command {
    command.mut_subcommands(lenient).mut_args(|arg| {
        if arg.get_action().takes_values() {
            arg.ignore_case(true).allow_negative_numbers(true)
        } else {
            arg
        }
    })
}

/// Parses `args`. A word is tidied only once clap has refused it, so file names stay as they are.
fn parse(grammar: &Command, mut args: Vec<OsString>) -> Result<ArgMatches, clap::Error> {
    loop {
        let error = match grammar.clone().try_get_matches_from(&args) {
            Ok(matches) => return Ok(matches),
            Err(error) => error,
        };
        let refused = |kind| match error.get(kind) {
            Some(ContextValue::String(word)) => Some(word.as_str()),
            _ => None,
        };
        if refused(ContextKind::InvalidArg).is_some_and(is_negative) && attach_negative(&mut args) {
            continue;
        }
        let (word, tidy) = if let Some(word) = refused(ContextKind::InvalidSubcommand) {
            (word, word.trim().to_lowercase())
        } else if let Some(word) = refused(ContextKind::InvalidValue) {
            (word, word.trim().to_owned())
        } else {
            return Err(error);
        };
        match args.iter_mut().skip(1).find(|arg| *arg == word) {
            Some(arg) if tidy != word && !tidy.is_empty() => *arg = tidy.into(),
            _ => return Err(error),
        }
    }
}

fn is_negative(word: &str) -> bool {
    word.strip_prefix('-').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// Joins a flag with a value such as `-0,5` or `-1/2`, which clap takes for flags of their own.
fn attach_negative(args: &mut Vec<OsString>) -> bool {
    let apart = |pair: &[OsString]| {
        pair[0].to_str().is_some_and(|flag| flag.starts_with("--") && !flag.contains('='))
            && pair[1].to_str().is_some_and(is_negative)
    };
    let Some(at) = args.windows(2).position(apart) else { return false };
    let value = args.remove(at + 1);
    args[at].push("=");
    args[at].push(value);
    true
}
