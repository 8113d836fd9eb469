//! Builds that are stopped, and what they hold.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use spielbaum_core::ability::Index;
use spielbaum_core::{Budget, Game, Limit};
use spielbaum_games::chess::Chess;
use spielbaum_games::connect_four::ConnectFour;
use spielbaum_games::morris::Morris;
use spielbaum_solve::{Error, Retrograde};

pub(super) fn contents(folder: &Path) -> BTreeMap<OsString, Vec<u8>> {
    let files = fs::read_dir(folder).unwrap().map(Result::unwrap);
    files.map(|file| (file.file_name(), fs::read(file.path()).unwrap())).collect()
}

fn limit<G: Game>(game: &G, budget: &Budget) -> Limit {
    match Retrograde::new(game).build(budget) {
        Err(Error::Limit(limit)) => limit,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_stopped_build_resumes_to_the_same_bytes() {
    let game = Chess::endgame("KPK").unwrap();
    let [whole, pieced] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    Retrograde::in_folder(&game, &whole).unwrap().build(&Budget::new().with_threads(1)).unwrap();
    let whole = contents(whole.path());

    let two = Budget::new().with_threads(2);
    let stops = [
        two.clone().with_nodes(70_000),
        two.clone().with_disk(9_000),
        two.clone().with_nodes(250_000),
    ];
    for budget in stops {
        let stopped = Retrograde::in_folder(&game, &pieced).unwrap().build(&budget);
        assert!(matches!(stopped, Err(Error::Limit(_))), "{stopped:?}");
        assert!(contents(pieced.path()).iter().all(|(name, bytes)| whole.get(name) == Some(bytes)));
    }
    // A process that is killed while it writes leaves part of a file.
    for name in whole.keys().filter(|name| !pieced.path().join(name).exists()) {
        fs::write(pieced.path().join(name).with_added_extension("part"), [7; 1 << 18]).unwrap();
    }
    let cost = Retrograde::in_folder(&game, &pieced).unwrap().build(&two).unwrap();
    assert_eq!(cost.nodes, 2 * 1_806 * 64, "only the tier with the pawn was left");
    assert!(contents(pieced.path()) == whole);
}

#[test]
fn a_build_holds_about_a_byte_for_each_slot_in_hand() {
    let (game, folder) = (ConnectFour::new(4, 5).unwrap(), tempfile::tempdir().unwrap());
    let in_hand = (0..20).map(|ply| game.size(ply) + game.size(ply + 1)).max().unwrap();
    let budget = Budget::new().with_memory(in_hand * 3 / 2);
    let cost = Retrograde::in_folder(&game, &folder).unwrap().build(&budget).unwrap();
    assert!(cost.memory >= in_hand);
}

#[test]
fn too_much_material_is_refused_before_any_work() {
    let budget = Budget::new().with_memory(8 << 30).with_nodes(0);
    let Limit::Memory { needed, .. } = limit(&Chess::endgame("KQRKRB").unwrap(), &budget) else {
        panic!()
    };
    let (own, next) = (2 * 462 * 64_u64.pow(4), 2 * 462 * 4 * 64_u64.pow(3));
    assert!((own * 11 / 8..own * 7 / 5).contains(&(needed - next)), "{needed}");
    assert!(matches!(limit(&Chess::new(), &budget), Limit::Memory { .. }));
}

/// The moving phase of nine men's morris has nine billion positions.
#[test]
fn the_plan_for_nine_mens_morris_fits_in_24_gib_even_at_two_bytes_a_slot() {
    let budget = Budget::new().with_memory(12 << 30).with_nodes(0);
    assert_eq!(limit(&Morris::new(9).unwrap(), &budget), Limit::Nodes);
}
