//! A cluster of threads, which needs no MPI.

#![cfg(feature = "chess")]

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::{fs, thread};

use spielbaum::{Budget, any};

use super::*;

struct Post {
    rank: usize,
    outboxes: Vec<Sender<(usize, Vec<u8>)>>,
    inbox: Receiver<(usize, Vec<u8>)>,
    has_absences: Cell<bool>,
}

impl Cluster for Post {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        self.outboxes.len()
    }

    fn send(&self, rank: usize, message: &[u8]) {
        // A dead rank takes no mail.
        let _ = self.outboxes[rank].send((self.rank, message.to_vec()));
    }

    fn receive(&self) -> Option<(usize, Vec<u8>)> {
        self.inbox.try_recv().ok()
    }

    fn expect_absences(&self) {
        self.has_absences.set(true);
    }
}

/// Runs a command on so many ranks, of which some are `dead`. It gives rank 0's outcome, and
/// whether that has missed anybody.
fn run(args: &[&str], ranks: usize, dead: &[usize]) -> (Result<(), Failure>, bool) {
    let (outboxes, inboxes): (Vec<_>, Vec<_>) = (0..ranks).map(|_| mpsc::channel()).unzip();
    let one_rank = |(rank, inbox)| {
        let post = Post { rank, outboxes: outboxes.clone(), inbox, has_absences: Cell::new(false) };
        move || {
            let (command, cx) = Program::new("test", "").parsed::<Command<BuiltIn>>(args);
            (command.run(&post, &|name| Ok(any::open(name)?), &cx), post.has_absences.get())
        }
    };
    thread::scope(|scope| {
        let alive = inboxes.into_iter().enumerate().filter(|(rank, _)| !dead.contains(rank));
        let mut threads = Vec::from_iter(alive.map(one_rank).map(|rank| scope.spawn(rank)));
        threads.remove(0).join().unwrap()
    })
}

fn contents(folder: &Path) -> BTreeMap<OsString, Vec<u8>> {
    let files = fs::read_dir(folder).unwrap().map(Result::unwrap);
    files.map(|file| (file.file_name(), fs::read(file.path()).unwrap())).collect()
}

#[test]
fn any_number_of_ranks_gives_the_same_bytes_also_if_one_is_dead() {
    let (game, plain) = (any::open("chess:3").unwrap(), tempfile::tempdir().unwrap());
    game.new_table(Some(plain.path())).unwrap().build(&Budget::new()).unwrap();
    for (ranks, dead) in [(1, &[][..]), (3, &[]), (3, &[1])] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().to_str().unwrap();
        let (outcome, has_absences) = run(&["table", "chess:3", "--out", path], ranks, dead);
        assert!(outcome.is_ok() && (has_absences || dead.is_empty()), "{outcome:?}");
        assert!(contents(folder.path()) == contents(plain.path()));
        assert!(run(&["verify", path, "--quick"], ranks, &[]).0.is_ok());
    }
}

#[test]
fn a_damaged_block_is_found_by_whichever_rank_gets_it() {
    let (game, folder) = (any::open("chess:3").unwrap(), tempfile::tempdir().unwrap());
    game.new_table(Some(folder.path())).unwrap().build(&Budget::new()).unwrap();
    let (name, mut bytes) = contents(folder.path()).pop_last().unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(folder.path().join(name), bytes).unwrap();
    let (outcome, _) = run(&["verify", folder.path().to_str().unwrap(), "--quick"], 2, &[]);
    assert!(
        matches!(&outcome, Err(Failure::Rejected(why)) if why.contains("checksum")),
        "{outcome:?}"
    );
}
